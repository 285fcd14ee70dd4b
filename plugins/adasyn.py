"""ADASYN. He, Bai, Garcia and Li, 2008."""

from dataclasses import dataclass

from imbalance_gui import api

from .blending import blends, neighbors_option, outsiders, plain_smote


@dataclass(frozen=True, kw_only=True)
class Options:
    neighbors: int = neighbors_option(
        "How many of a row's most similar rows decide how hard it is, and may be blended with it."
    )


def resample(data: api.Dataset, options: Options, context: api.Context) -> api.Plan:
    k = options.neighbors

    def grow(label: int, count: int) -> list[api.NewRows | api.Tag]:
        others, _ = outsiders(data, label, k)
        sources = data.rows(label)[others > 0]
        if not len(sources):
            reason = "No row of {} has another class among its neighbours"
            return [plain_smote(data, context, label, count, k, reason)]
        shares = api.share_by_weight(count, others[others > 0], context.rng)
        neighbors = api.class_neighbors(data, context, label, k, sources)
        return [
            blends(sources, neighbors, shares, context.rng),
            api.Tag("near other classes", sources),
        ]

    return api.enlarged(data, context, grow)


@api.hookimpl
def resampling_methods() -> list[api.Method]:
    return [
        api.Method(
            id="adasyn",
            name="ADASYN",
            family=api.Family.OVER,
            summary="Adds most around the rare rows that are hardest to tell apart; best on clean "
            "labels.",
            options=Options,
            resample=resample,
        )
    ]
