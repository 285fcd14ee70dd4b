"""Random under-sampling."""

from imbalance_gui import api


def resample(data: api.Dataset, options: api.NoOptions, context: api.Context) -> api.Plan:
    return api.reduced(
        data,
        context,
        lambda label, count: context.rng.choice(
            data.rows(label), count, replace=False, shuffle=False
        ),
    )


@api.hookimpl
def resampling_methods() -> list[api.Method]:
    return [
        api.Method(
            id="random-under",
            name="Random under-sampling",
            family=api.Family.UNDER,
            summary="Keeps a random sample of the larger classes; good when rows are plentiful.",
            resample=resample,
            common=True,
        )
    ]
