"""Generate the two made-up example tables. The same seed always gives the same files."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

FOLDER = Path(__file__).parent.parent / "resources" / "examples"


def card_customers(rows: int = 5_000, late: int = 70) -> pd.DataFrame:
    rng = np.random.default_rng(14)
    card = rng.choice(["Classic", "Gold", "Platinum"], rows, p=[0.6, 0.3, 0.1])
    age = np.clip(rng.gamma(9, 4.7, rows), 19, 84).astype(int)
    months = np.minimum(rng.gamma(2.2, 26, rows).astype(int) + 1, (age - 18) * 12)
    income = np.round(rng.lognormal(10.7, 0.4, rows), -2)
    tier = pd.Series(card).map({"Classic": 0.08, "Gold": 0.16, "Platinum": 0.3}).to_numpy()
    limit = np.maximum(500, np.round(income * tier / 500) * 500)
    used = np.round(100 * rng.beta(4, 5.5, rows), 1)
    days = np.round(rng.gamma(14, 1.9, rows))
    autopay = rng.random(rows) < 0.55
    risk = (used - 42) / 11 + (days - 27) / 5 - 0.7 * autopay + rng.logistic(0, 0.55, rows)
    purchases = np.round(limit * used / 100 * rng.uniform(0.75, 1, rows), 2)
    cash = np.round(np.where(rng.random(rows) < 0.15, rng.integers(1, 20, rows) * 20, 0), 2)
    return pd.DataFrame(
        {
            "customer_id": [f"C{n}" for n in 100_000 + np.sort(rng.choice(90_000, rows, False))],
            "status": np.where(risk >= np.sort(risk)[-late], "Late", "Paid"),
            "age": age,
            "region": rng.choice(["North", "South", "East", "West"], rows),
            "card": card,
            "autopay": np.where(autopay, "Yes", "No"),
            "months as customer": months,
            "income": pd.Series(income, dtype="Int64").mask(rng.random(rows) < 0.04),
            "credit limit": limit.astype(int),
            "limit used (%)": used,
            "days since last payment": days.astype(int),
            "purchases": [f"{amount:.2f}" for amount in purchases],
            "cash advances": [f"{amount:.2f}" for amount in cash],
            "balance": [f"{amount:.2f}" for amount in purchases + cash],
        }
    )


def two_columns() -> pd.DataFrame:
    """A rare arc that touches the common cloud, a rare island, and a few strays inside."""
    rng = np.random.default_rng(3)
    common = rng.normal([50, 30], [7.5, 5], (900, 2))
    angle = rng.uniform(-0.5, 1.5, 52)
    arc = np.column_stack([50 + 19 * np.cos(angle), 30 + 12.5 * np.sin(angle)])
    rare = [
        arc + rng.normal(0, [2.2, 1.5], arc.shape),
        rng.normal([27, 17], [2.4, 1.6], (18, 2)),
        rng.normal([47, 29], [4, 3], (5, 2)),
    ]
    points = np.concatenate([common, *rare]).round(2)
    frame = pd.DataFrame(points, columns=["width", "depth"])
    frame["result"] = np.where(frame.index < len(common), "Pass", "Fail")
    return frame.iloc[rng.permutation(len(frame))]


def main(folder: Path) -> None:
    for name, frame in {"card-customers": card_customers(), "two-columns": two_columns()}.items():
        frame.to_csv(folder / f"made-up-{name}.csv", index=False, lineterminator="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else FOLDER)
