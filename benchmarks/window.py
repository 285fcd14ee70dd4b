"""The real window, from a click to the repainted screen. Without a display it runs off screen."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from imbalance_gui.report.page import report_page
from imbalance_gui.ui.app import share_time_with_jobs
from imbalance_gui.ui.jobs import Runner, wait_for_jobs
from imbalance_gui.ui.window import MainWindow

from .harness import Options, Row, mixed_table, saved

# Starts the application as its command does, and ends it when the start page has been painted.
LAUNCH = """
import os
from imbalance_gui.cli import main
from imbalance_gui.ui.panels.start import StartPage
from PySide6.QtCore import QTimer
StartPage.paintEvent = lambda *_: QTimer.singleShot(0, lambda: os._exit(0))
main([])
"""


class Bench:
    def __init__(self) -> None:
        self.window = MainWindow()
        self.window.resize(1440, 840)
        self.window.show()
        self.freeze = 0.0
        self.until(lambda: self.window.session is not None)
        self.state, self.workspace = self.window.session.state, self.window.session.workspace
        self.commands = self.window.session.commands
        self._runners = self.window.findChildren(Runner)
        self.until(self.idle)

    def until(self, condition: Callable[[], bool]) -> None:
        """Run the event loop, and note the longest time for which it stood still."""
        loop, poll, last = QEventLoop(), QTimer(interval=1), time.perf_counter()

        def look() -> None:
            nonlocal last
            self.freeze, last = max(self.freeze, time.perf_counter() - last), time.perf_counter()
            if condition():
                loop.quit()

        poll.timeout.connect(look)
        poll.start()
        loop.exec()
        poll.stop()

    def idle(self) -> bool:
        return not any(runner.busy for runner in self._runners)

    def timed(self, act: Callable[[], object]) -> float:
        """Seconds until an action's work is done and painted. The checks then catch up."""
        start = time.perf_counter()
        act()
        self.freeze = max(self.freeze, time.perf_counter() - start)
        self.until(self.idle)
        QApplication.processEvents()
        seconds = time.perf_counter() - start
        self.until(lambda: self.state.notices is not None and self.idle())
        return seconds

    def tuning(self) -> tuple[float, str]:
        """The slowest median among the core methods' settings, and whose it is."""
        medians = {}
        for method in (method for method in self.state.registry.methods if method.common):
            self.timed(partial(self.state.change, ("method",), method.id))
            changes = {("ratio",): [0.98, 0.99, 1.0], ("seed",): [1, 2, 0]}
            if any(parameter.name == "neighbors" for parameter in method.parameters):
                changes["parameters", method.id, "neighbors"] = [4, 6, 5]
            for setting, values in changes.items():
                times = [self.timed(partial(self.state.change, setting, v)) for v in values]
                medians[f"{method.id}, {setting[-1]}"] = statistics.median(times)
        self.timed(partial(self.state.change, ("method",), "smote"))
        return max((seconds, name) for name, seconds in medians.items())

    def frames_a_second(self, frames: int = 60) -> float:
        box, start = self.workspace.preview.after.box, time.perf_counter()
        for frame in range(frames):
            box.translateBy(x=box.viewRect().width() / 200)
            box.scaleBy([0.99 if frame < frames / 2 else 1.01] * 2)
            QApplication.processEvents()
        return frames / (time.perf_counter() - start)

    def first_score(self) -> float:
        space, start = self.workspace, time.perf_counter()
        space.tabs.setCurrentWidget(space.compare)
        space.compare.controls.compare.click()
        self.until(lambda: space.compare.results.shown is not None)
        seconds = time.perf_counter() - start
        self.timed(partial(space.tabs.setCurrentWidget, space.preview))
        return seconds

    def cancelling(self, method: str) -> float:
        self.state.change(("method",), method)
        job = self.state.runner.job
        self.until(lambda: job.age > 2 or not job.thread.is_alive())
        start = time.perf_counter()
        self.state.cancel()
        self.until(lambda: not job.thread.is_alive())
        return time.perf_counter() - start


def _launch() -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", LAUNCH], check=True, cwd=Path(__file__).parent.parent)
    return time.perf_counter() - start


def _ms(work: str, seconds: float, target: str = "") -> Row:
    return Row(work, 1000 * seconds, unit="ms", target=target and f"under {target} ms")


def _large(bench: Bench, rows: int, scratch: Path) -> Iterator[Row]:
    space, columns = bench.workspace, bench.workspace.columns
    yield Row(f"Pan and zoom, {2 * rows:,} rows", bench.frames_a_second(), unit="fps", target="30")
    for name, act in (
        ("Table tab", partial(space.tabs.setCurrentWidget, space.table)),
        ("Columns tab", partial(space.tabs.setCurrentWidget, columns)),
        ("Rules page", columns.pages.buttons[1].click),
        ("Real against new", columns.pages.buttons[2].click),
        ("Export to CSV", partial(bench.commands.export_to, scratch / "out.csv")),
    ):
        yield _ms(f"{name}, {rows:,} rows", bench.timed(act))
    space.tabs.setCurrentWidget(space.compare)
    yield _ms(f"Comparison, {rows:,} rows", bench.timed(space.compare.controls.compare.click))
    result, comparison = bench.state.result, space.compare.comparison
    report = partial(bench.commands.writer.start, lambda _: report_page(result, [], comparison), id)
    yield _ms(f"Report, {rows:,} rows", bench.timed(report))
    yield _ms("The longest freeze in all of that", bench.freeze, "100")
    slowest = max(map(bench.cancelling, ("enn", "cluster-centroids", "svm-smote", "ipf")))
    yield _ms("Cancel, slowest of four slow methods", slowest, "1,000")


def run(options: Options) -> Iterator[Row]:
    if not os.environ.get("DISPLAY"):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    yield _ms("Launch to the start page", min(_launch() for _ in range(4)), "500")
    app = QApplication.instance() or QApplication([])
    share_time_with_jobs(app)
    bench = Bench()
    if telco := options.public("telco_churn.csv"):
        yield _ms("Open telco_churn.csv", bench.timed(partial(bench.window.open, telco)), "500")
        yield _ms("Compare on it, to the first result", bench.first_score(), "3,000")
    for rows, target in ((options.rows(10_000), "50"), (options.rows(1_000_000), "200")):
        path = saved(mixed_table(rows), options.scratch / f"{rows}.csv")
        bench.freeze = 0
        yield _ms(f"Open {rows:,} × 20", bench.timed(partial(bench.window.open, path)))
        seconds, name = bench.tuning()
        yield _ms(
            f"A change to the repainted preview, {rows:,} rows (slowest: {name})", seconds, target
        )
    yield from _large(bench, rows, options.scratch)
    bench.window.close()
    wait_for_jobs(10)
