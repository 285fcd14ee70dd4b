"""The names of the months.

Python's own follow the computer's language, and a file must read the same everywhere.
"""

from collections import Counter

_FULL = (
    "january february march april may june july august september october november december",
    "januar februar märz april mai juni juli august september oktober november dezember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "januari februari maart april mei juni juli augustus september oktober november december",
)
_SHORT = (
    "jan feb mar apr may jun jul aug sep oct nov dec",
    "jan feb mrz apr mai jun jul aug sep okt nov dez",
    "janv févr mars avr mai juin juil août sept oct nov déc",
    "ene feb mar abr may jun jul ago sep oct nov dic",
    "jan fev mar abr mai jun jul ago set out nov dez",
    "gen feb mar apr mag giu lug ago set ott nov dic",
    "jan feb mrt apr mei jun jul aug sep okt nov dec",
)
_SPELLINGS = [
    (names.split(), full.split())
    for short, full in zip(_SHORT, _FULL, strict=True)
    for names in (short, full)
]
_NUMBERS = {name: n for names, _ in _SPELLINGS for n, name in enumerate(names, 1)} | {"mär": 3}


def month_number(name: str) -> int:
    """From 1; 0 for a word that is no month."""
    return _NUMBERS.get(name.lower().rstrip("."), 0)


def months_like(seen: Counter[str]) -> tuple[str, ...]:
    """All twelve, in the language, length and letter case that most of the `seen` names have."""

    def covered(spelling: tuple[list[str], list[str]]) -> int:
        return sum(count for name, count in seen.items() if name.lower().rstrip(".") in spelling[0])

    names, full = max(_SPELLINGS, key=covered)
    dot = "." * any(name.endswith(".") for name in seen)
    model = seen.most_common(1)[0][0]
    return tuple(cased(name + dot * (name not in full), model) for name in names)


def cased(word: str, model: str) -> str:
    return word.upper() if model.isupper() else word.lower() if model.islower() else word.title()
