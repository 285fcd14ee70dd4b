"""What each method does to the rows, side by side."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent, QShowEvent, QWheelEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from imbalance_gui.engine.picture import Layer, Mark, Picture
from imbalance_gui.evaluation.choices import NO_BALANCING, Contender
from imbalance_gui.evaluation.comparison import Comparison
from imbalance_gui.evaluation.pictures import pictures
from imbalance_gui.messages import quoted

from ..jobs import Runner
from ..preview.legend import Legend
from ..preview.scatter import ScatterPlot
from ..state import State
from ..widgets import STRETCH, ShortLabel, card, clear, column, label, scrolled

_PLOT_WIDTH, _PLOT_HEIGHT = 205, 125


class _Plot(ScatterPlot):
    """Small, and without axes: all plots share them, and the caption names them."""

    def __init__(self, name: str) -> None:
        super().__init__(name, zoom=0.65)
        self.setMinimumWidth(100)
        self.setFixedHeight(_PLOT_HEIGHT)
        self.setMouseEnabled(False, False)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        for side in ("left", "bottom"):
            self.hideAxis(side)

    def _show_title(self) -> None:
        """Its card has the title."""

    def wheelEvent(self, event: QWheelEvent) -> None:
        # The wheel scrolls the page.
        event.ignore()


class Gallery(QWidget):
    """It draws only once it can be seen."""

    chosen = Signal(object)

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.runner = Runner(self, state.report)
        self.plots: dict[Contender, ScatterPlot] = {}
        self._pictures: dict[Contender, Picture] = {}
        self._wanted: Comparison | None = None
        self._grid = QGridLayout()
        self._grid.setSpacing(4)
        self._cards: list[QWidget] = []
        self._across = 0
        self.legend = Legend()
        self.legend.toggled.connect(self._draw)
        self.legend.hide()
        self.caption = label(look="muted", wrap=True)
        plots = scrolled(column(self._grid, STRETCH))
        self.setLayout(column(plots, self.legend, self.caption, spacing=2))

    def show_comparison(self, comparison: Comparison | None) -> None:
        self.runner.cancel()
        self._wanted = comparison
        self._arrived({})
        if self.isVisible():
            self._request()

    def showEvent(self, event: QShowEvent) -> None:
        self._request()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _request(self) -> None:
        comparison, registry = self._wanted, self._state.registry
        if comparison and not self.plots and not self.runner.busy:
            self.runner.start(
                lambda steps: pictures(comparison, registry, steps("Drawing")), self._arrived
            )

    def _arrived(self, drawn: dict[Contender, Picture]) -> None:
        clear(self._grid)
        self._pictures = {NO_BALANCING: next(iter(drawn.values())), **drawn} if drawn else {}
        self.plots, self._cards, self._across = {}, [], 0
        for contender in self._pictures:
            plot = self.plots[contender] = _Plot(contender.name)
            plot.picked.connect(partial(self._picked, contender))
            self._cards.append(card(column(ShortLabel(contender.name), plot, spacing=0, margin=5)))
        self.legend.hidden.clear()
        self.legend.setVisible(bool(drawn))
        self.caption.clear()
        if picture := self._pictures.get(NO_BALANCING):
            self.legend.show_layers(self._layers(NO_BALANCING))
            across, up = (quoted(scale.title) for scale in picture.scales)
            self.caption.setText(
                f"Across: {across}. Up: {up}. Diamonds are new rows, and grey rings removed ones."
            )
        self._arrange()
        self._draw()

    def _picked(self, contender: Contender, point: object) -> None:
        self.chosen.emit(contender)

    def _layers(self, contender: Contender) -> Sequence[Layer]:
        picture = self._pictures[contender]
        layers = picture.before if contender is NO_BALANCING else picture.after
        return [layer for layer in layers if layer.mark is not Mark.TAG]

    def _draw(self) -> None:
        hidden = {index for _, index in self.legend.hidden}
        for contender, plot in self.plots.items():
            layers = tuple(it for it in self._layers(contender) if it.index not in hidden)
            plot.show_layers(self._pictures[contender], layers, "")

    def _arrange(self) -> None:
        across = max(2, self.width() // _PLOT_WIDTH)
        if across != self._across:
            for place in range(max(across, self._grid.columnCount())):
                self._grid.setColumnStretch(place, place < across)
            for place, plot in enumerate(self._cards):
                self._grid.removeWidget(plot)
                self._grid.addWidget(plot, *divmod(place, across))
            self._across = across
