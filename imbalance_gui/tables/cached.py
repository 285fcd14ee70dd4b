"""A cached property for objects that several threads share."""

from collections.abc import Callable
from threading import RLock
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class cached(Generic[Value]):
    """Computed once for each object.

    On Python 3.11, `functools.cached_property` has one lock for all objects of a class, so that
    columns would wait for each other. From 3.12 it has none, so that threads repeat the work.
    """

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute, self._name = compute, compute.__name__
        self.__doc__ = compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> Value:
        known = vars(instance)
        with known.setdefault(f"{self._name} lock", RLock()):
            if self._name not in known:
                known[self._name] = self._compute(instance)
        return known[self._name]
