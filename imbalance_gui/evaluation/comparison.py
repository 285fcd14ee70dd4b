"""Score the baselines and some methods on the same folds."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from imbalance_gui.messages import Level, Notice, Progress, counted, listed, no_progress, quoted

from .choices import BASELINES, MODELS, Contender, Goal
from .measures import Answers
from .score import Score, summed_up
from .study import Study
from .trial import Trial
from .verdict import Verdict, judge
from .workers import Workers


@dataclass(frozen=True, kw_only=True, eq=False)
class Comparison:
    study: Study
    goal: Goal
    models: tuple[str, ...]
    scores: tuple[Score, ...] = ()
    """The baselines, then the methods from best to worst."""
    notices: tuple[Notice, ...] = ()
    verdict: Verdict | None = None
    """None until every score is in."""
    tried: int = 0
    """How many settings a search tried."""

    def including(self, result: Score | Notice) -> "Comparison":
        if isinstance(result, Notice):
            return replace(self, notices=tuple(dict.fromkeys([*self.notices, result])))

        def place(score: Score) -> tuple[int, float, str]:
            if score.is_baseline:
                return self.models.index(score.model), BASELINES.index(score.contender), ""
            return len(self.models), -score.merit, score.title(with_model=True)

        return replace(self, scores=tuple(sorted([*self.scores, result], key=place)))

    def title(self, score: Score) -> str:
        return score.title(with_model=len(self.models) > 1)

    @property
    def rare_classes(self) -> str:
        return listed(quoted(self.study.features.classes[label]) for label in self.study.rare)

    @property
    def explanation(self) -> str:
        """How the figures were got, and what they count."""
        study = self.study
        models = listed(MODELS[model].lower() for model in self.models).capitalize()
        if self.tried:
            rows = counted(int((study.folds >= 0).sum()), "real row")
            how = (
                f"The search tried {counted(self.tried, 'setting')}. Its winner and the baselines "
                f"were then scored on {rows} that it never saw. Model: {models.lower()}."
            )
        else:
            how = (
                f"{models}, scored on real rows that it never saw, in {study.fold_count} folds; "
                "± is the spread between folds."
            )
        what = f"Counts and scores are for {self.rare_classes}."
        if len(study.scored) > 1:
            what = (
                f"Counts and curves are for {self.rare_classes}; scores are averaged over "
                f"{len(study.scored)} classes."
            )
        return f"{how} {what} Methods are ranked by {self.goal.measure}, which {self.goal.meaning}."


Deliver = Callable[[Comparison], None]


def compare(
    study: Study,
    contenders: Sequence[Contender],
    models: Sequence[str],
    goal: Goal,
    workers: Workers,
    progress: Progress = no_progress,
    deliver: Deliver = lambda comparison: None,
) -> Comparison:
    """`deliver` is given the comparison so far each time that it grows."""
    comparison = Comparison(study=study, goal=goal, models=tuple(models), notices=study.notices)
    entries = [(each, model) for each in (*BASELINES, *contenders) for model in models]
    total = len(entries) * study.fold_count
    for result in scored(study, entries, goal, workers, lambda done: progress(done / total)):
        comparison = comparison.including(result)
        deliver(comparison)
    return replace(comparison, verdict=judge(study, comparison.scores, goal))


def scored(
    study: Study,
    entries: Iterable[tuple[Contender, str]],
    goal: Goal,
    workers: Workers,
    waiting: Callable[[int], None],
) -> Iterator[Score | Notice]:
    """Each contender's score with its model, or why it has none. `waiting` gets the trials done."""
    folds = range(study.fold_count)
    answered: dict[tuple[Contender, str], dict[int, Answers]] = {}
    failed: set[tuple[Contender, str]] = set()
    done: list[Trial] = []
    trials = (Trial(each, model, goal, fold) for each, model in entries for fold in folds)
    for trial, answers in workers.run(study, trials, lambda: waiting(len(done))):
        done.append(trial)
        entry = trial.contender, trial.model
        if entry in failed:
            continue
        if isinstance(answers, str):
            failed.add(entry)
            yield Notice(f"{trial.contender.name} could not be scored. {answers}", Level.WARNING)
            continue
        answered.setdefault(entry, {})[trial.fold] = answers
        if len(answered[entry]) == len(folds):
            complete = answered.pop(entry)
            yield summed_up(study, *entry, goal, [complete[fold] for fold in folds])
