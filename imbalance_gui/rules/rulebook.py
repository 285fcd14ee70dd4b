"""The rules in force, after the user's choices, and their use on new rows."""

from collections.abc import Iterable, Mapping
from functools import cached_property

import numpy as np

from imbalance_gui.api import BoolArray, FloatArray
from imbalance_gui.tables.features import Features

from .carried import carrying, with_carried
from .cluster import Cluster
from .columns import Range
from .domain import Domain, donors_for
from .figures import values_of
from .formulas import Formula
from .grids import Grid
from .novelty import Novelty
from .rule import Limit, Numbers, Parents, Relation, Rule


class Rulebook:
    """`off` holds the keys of rules switched off, and `ranges` the user's own ranges."""

    def __init__(
        self,
        features: Features,
        rules: Iterable[Rule],
        off: frozenset[str] = frozenset(),
        ranges: Mapping[str, tuple[float, float]] = {},
    ) -> None:
        self._real = features = with_carried(features)
        self.rules = tuple(rule for rule in rules if rule.key not in off)
        own: dict[str, list[Rule]] = {name: [] for name in features.numbers}
        for rule in self.rules:
            for name in rule.limited if isinstance(rule, Limit) else rule.columns:
                own.get(name, []).append(rule)
        with np.errstate(all="ignore"):
            self._domains = {
                name: Domain(features, name, own[name], ranges.get(name)) for name in own
            }
        self._clusters = _clusters(
            self._domains, [r for r in self.rules if isinstance(r, Relation)]
        )

    def bounds(self, name: str) -> tuple[float, float]:
        """A column's range in force, which is infinite if its range rule is off."""
        return self._domains[name].bounds

    def linked(self, names: Iterable[str]) -> list[str]:
        """These number columns, then the others that must be repaired together with them."""
        linked = dict.fromkeys(names)
        for cluster in dict.fromkeys(self._clusters.get(name) for name in linked):
            linked.update(dict.fromkeys(cluster.domains if cluster else ()))
        return list(linked)

    def apply(self, numbers: Numbers, parents: Parents) -> dict[str, FloatArray]:
        """Make new rows obey the rules. No row's result depends on the other rows in the call."""
        done: dict[str, FloatArray] = {}
        parents = carrying(parents, self._real)
        with np.errstate(all="ignore"):
            start = {name: self._start(name, values, parents) for name, values in numbers.items()}
            for name, values in start.items():
                if name not in self._clusters:
                    done[name] = self._domains[name].room(parents).fit(values)
                elif name not in done:
                    done |= self._clusters[name].repaired(start, parents)
        return {name: done[name] for name in numbers}

    def broken(self, numbers: Numbers, parents: Parents) -> dict[Rule, int]:
        """The rules that some of these rows break, with how many. It needs every number column."""
        parents = carrying(parents, self._real)
        with np.errstate(all="ignore"):
            counts = {rule: self._breaking(rule, numbers, parents).sum() for rule in self.rules}
        return {rule: int(count) for rule, count in counts.items() if count}

    def _start(self, name: str, values: FloatArray, parents: Parents) -> FloatArray:
        domain = self._domains[name]
        return self._novelty.kept_new(domain, domain.unmixed(values, parents), parents)

    @cached_property
    def _novelty(self) -> Novelty:
        results = {rule.target for rule in self.rules if isinstance(rule, Formula)}
        return Novelty([domain for name, domain in self._domains.items() if name not in results])

    def _breaking(self, rule: Rule, numbers: Numbers, parents: Parents) -> BoolArray:
        if isinstance(rule, Relation):
            categories = [name for name in rule.columns if name not in self._domains]
            given = {name: values_of(self._real, name, parents.donors(name)) for name in categories}
            return rule.broken({**numbers, **given})
        values = numbers[rule.columns[0]]
        if isinstance(rule, Grid):
            return np.abs(rule.snap(values) - values) > 1e-15 * np.abs(values)
        if isinstance(rule, Range):
            low, high = self.bounds(rule.columns[0])
            return (values < low) | (values > high)
        assert isinstance(rule, Limit)
        breaking = np.zeros(len(values), dtype=bool)
        for name in rule.limited:
            lows, highs = self._domains[name].limits_of(rule, donors_for(rule, parents))
            breaking |= (numbers[name] < lows) | (numbers[name] > highs)
        return breaking


def _clusters(domains: Mapping[str, Domain], relations: list[Relation]) -> dict[str, Cluster]:
    """The cluster of each column that is in a relation."""
    members: dict[str, set[str]] = {}
    for rule in relations:
        tied = [members.setdefault(name, {name}) for name in rule.columns if name in domains]
        if any(each is not tied[0] for each in tied):
            merged = set().union(*tied)
            members.update(dict.fromkeys(merged, merged))
    clusters: dict[str, Cluster] = {}
    for name, names in members.items():
        if name not in clusters:
            own = {column: domain for column, domain in domains.items() if column in names}
            cluster = Cluster(own, [rule for rule in relations if rule.columns[0] in names])
            clusters.update(dict.fromkeys(names, cluster))
    return clusters
