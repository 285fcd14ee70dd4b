"""The read-only view of a table that a method works on."""

from typing import NamedTuple, Protocol

from .arrays import BoolArray, FloatArray, IntArray
from .plan import Plan


class Neighbors(NamedTuple):
    """One line per row asked about, ordered by distance and then by row number."""

    rows: IntArray
    distances: FloatArray


class Dataset(Protocol):
    """The rows that take part, as numbers without blanks. Rows and classes are numbered from 0."""

    @property
    def labels(self) -> IntArray:
        """Each row's class."""

    @property
    def classes(self) -> tuple[str, ...]:
        """Each class's name, for notices."""

    @property
    def counts(self) -> IntArray:
        """The rows in each class."""

    @property
    def points(self) -> FloatArray:
        """A line per row. The distance between rows is the Euclidean one between their lines."""

    @property
    def numeric(self) -> int:
        """How many leading columns of `points` are numbers or dates; the rest encode categories."""

    @property
    def categories(self) -> IntArray:
        """A line per row, with a code for each category column."""

    def __len__(self) -> int: ...

    def rows(self, label: int) -> IntArray:
        """The rows of one class, in file order."""

    def points_of(self, rows: IntArray) -> FloatArray:
        """`points[rows]`, without computing the other rows."""

    def neighbors(
        self, rows: IntArray, k: int, among: IntArray | None = None, *, remember: bool = True
    ) -> Neighbors:
        """Each row's exact k nearest other rows, among the given rows or all.

        Where there are fewer than k other rows, the lines are that much shorter. Answers are
        cached; pass `remember=False` for one that will not be wanted again.
        """

    def distances(self, rows: IntArray, others: IntArray) -> FloatArray:
        """The distance from each row to each of the others, a line per row."""

    def farthest(self, rows: IntArray, k: int, among: IntArray) -> Neighbors:
        """Each row's exact k farthest among the given rows, the farthest first."""

    def nearest(self, points: FloatArray, k: int, among: IntArray | None = None) -> Neighbors:
        """The k rows nearest to each of some places in the space of `points`."""

    def near_other_class(self, rows: IntArray, k: int, among: IntArray | None = None) -> BoolArray:
        """Whether any of a row's k nearest is of another class; much quicker than `neighbors`."""

    def deviations(self, label: int) -> FloatArray:
        """A class's sample standard deviation in each numeric column, leaving blanks out."""

    def after(self, plan: Plan) -> "Dataset":
        """The rows that a plan leaves: the kept ones, then the new ones, on the same scale."""
