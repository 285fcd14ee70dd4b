"""A comparison as a table of text, the same in the terminal, the window and the report."""

from imbalance_gui.palette import class_color

from .choices import CLASS_WEIGHTS, NO_BALANCING
from .comparison import Comparison
from .measures import GOAL, MEASURES
from .score import Score

COUNTS = {"caught": "Caught", "missed": "Missed", "false_alarms": "False alarms"}
MEANINGS = {
    "caught": "Rare rows that the model named rightly.",
    "missed": "Rare rows that the model took for another class.",
    "false_alarms": "Rows that the model wrongly gave a rare class.",
    "recall": "The share of a class's rows that were caught.",
    "precision": "The share of the rows flagged as a class that belong to it.",
    "f1": "Recall and precision in one figure, weighed equally.",
    "pr_auc": "Precision averaged over every threshold.",
    "roc_auc": "How often a class's row is ranked above another. Chance is 0.5.",
    "balanced_accuracy": "Recall averaged over all classes.",
    GOAL: "Recall and precision in one figure, weighed for your goal.",
}


CURVES = {
    "precision_recall": ("Precision against recall", "Recall", "Precision"),
    "calibration": ("Calibration", "Probability given", "True share"),
}
"""For each curve of a score: its title and those of its axes."""


CURVES_EXPLAINED = (
    "Left: what catching more rows costs in precision; higher is better. Right: a curve under "
    "the diagonal means that the model overstates its probabilities."
)


def headings(comparison: Comparison) -> dict[str, str]:
    """The columns by key. The measure that ranks the methods follows the counts."""
    measure = comparison.goal.measure
    first = {"f1": measure} if measure == MEASURES["f1"] else {GOAL: measure}
    return {**COUNTS, **first, **MEASURES}


def cell(score: Score, key: str) -> tuple[str, str]:
    """A figure, and its spread if it has one."""
    if key in COUNTS:
        return f"{getattr(score, key):,}", ""
    spread = score.spread(key)
    return f"{score.mean(key):.2f}", "" if spread is None else f"±{spread:.2f}"


def optimistic_sentences(comparison: Comparison) -> list[str]:
    return [
        f"Optimistic, and not ranked: scored on the original rows that it was drawn from, as "
        f"ROSE's authors do, {comparison.title(score)} reads ROC AUC "
        f"{score.optimistic['roc_auc']:.2f}, against {score.mean('roc_auc'):.2f} on unseen rows."
        for score in comparison.scores
        if score.optimistic
    ]


def featured(comparison: Comparison, chosen: Score | None = None) -> dict[Score, str]:
    """The curves to draw in colour: a method, the best unless one is chosen, and its baselines.

    A threshold picks one point of the curves without balancing, so it has none of its own.
    """
    if chosen is None or chosen.is_baseline:
        same = [s for s in comparison.scores if chosen is None or s.model == chosen.model]
        chosen = next((score for score in same if not score.is_baseline), None)
    model = chosen.model if chosen else comparison.models[0]
    colors = {NO_BALANCING: class_color(0), CLASS_WEIGHTS: class_color(2)}
    lines = {
        score: colors[score.contender]
        for score in comparison.scores
        if score.contender in colors and score.model == model
    }
    return lines | ({chosen: class_color(1)} if chosen else {})
