"""Random under-sampling."""

from imbalance_gui.api import Context, Dataset, Family, Method, NoOptions, Plan, hookimpl, reduced


def resample(data: Dataset, options: NoOptions, context: Context) -> Plan:
    return reduced(
        data,
        context,
        lambda label, count: context.rng.choice(
            data.rows(label), count, replace=False, shuffle=False
        ),
    )


@hookimpl
def resampling_methods() -> list[Method]:
    return [
        Method(
            id="random-under",
            name="Random under-sampling",
            family=Family.UNDER,
            summary="Keeps a random sample of the larger classes; good when rows are plentiful.",
            resample=resample,
            common=True,
        )
    ]
