"""What a column's heading says: its quantity, unit and field, or whose errors it holds."""

from __future__ import annotations

import re
import unicodedata
from typing import NamedTuple

from ..profiles.quantities import QUANTITIES, Quantity, known_quantity, own_quantity
from .units import is_unit

# Shifts are no measure of flexibility, so they are not in the table; S² is derived from them.
SHIFT = own_quantity("chemical shift", unit="ppm")._replace(
    headings=("shift", "chemicalshift", "chemshift")
)
# The atoms whose shifts that takes, by their spellings.
BACKBONE_SHIFTS = {"N": "N", "CA": "CA", "CB": "CB", "C": "C", "CO": "C", "C'": "C"}
BACKBONE_SHIFTS.update(dict.fromkeys(("HA", "HA1", "HA2", "HA3"), "HA"))

_ERROR = "errors?|errs?|sd|std|stdev|stddev|dev|sem|sigma|σ|unc|uncertainty|±"
_UNNAMED = {"value", "values", "val", "data", "y"}
_PREDICTED = {"pred", "predicted", "prediction", "calc", "calculated"}
_FROM_SHIFTS = {"rci": "RCI", "talos": "TALOS-N", "talosn": "TALOS-N"}
# With one of these beside it, a quantity's name heads something else: ΔS², S² fast, log B.
_DERIVED = {
    *("delta", "d", "diff", "difference", "change", "ratio", "residual", "minus", "vs", "rel"),
    *("log", "ln", "log10", "z", "score", "zscore", "norm", "normalised", "normalized", "relative"),
    *("f", "s", "fast", "slow", "rho", "ρ", "eff", "inv", "fit", "flag", "model", "count", "rank"),
}
_OPERATOR = re.compile(r"[δ∆/*×+]|^1 ?[-−]")
_BRACKETS = re.compile(r"[(\[（]([^()\[\]（）]*)[)\]）]")
_FIELD = re.compile(r"(?<![\d.])([3-9]\d\d(?:\.\d+)?|1[0-3]\d\d)(?![\d.]| ?k)")
_LONGEST = 200  # characters; more is prose


class Heading(NamedTuple):
    """What a heading says.

    Attributes
    ----------
    text : as written
    stem : its letters and digits, without the unit and any word for an error
    quantity : the one of the table that it names, if any
    is_exact : whether it says no more than that, unlike "S2 apo"
    derived_by : the method that it credits with deriving the values from shifts, if any
    """

    text: str
    stem: str
    quantity: Quantity | None = None
    unit: str = ""
    is_inverse: bool = False
    field: float | None = None
    is_exact: bool = False
    is_error: bool = False
    is_predicted: bool = False
    derived_by: str = ""

    @property
    def is_unnamed(self) -> bool:
        """Whether it is a mere "value"."""
        return self.stem in _UNNAMED

    def as_own_quantity(self) -> Quantity:
        """The quantity that an unknown heading stands for."""
        name = self.text
        if self.unit:
            name = _BRACKETS.sub(lambda b: "" if b[1].strip() == self.unit else b[0], name)
        name = " ".join(name.split()) or self.text
        key = "_".join(_words(_plain(name).replace("δ", "delta "))) or "value"
        if known_quantity(key) and not known_quantity(name.lower()):
            key += "_own"
        return own_quantity(key, name, self.unit if name != self.text else "")


def key_of(text: str) -> str:
    """A heading in lower case and without punctuation."""
    return "".join(_words(_plain(text)))


def read_heading(text: str) -> Heading:
    """Everything that a heading such as "R2 sd [1/s]" or "T1_600_ms" says."""
    name, unit = _without_unit(text[:_LONGEST])
    plain = _plain(name).replace("+/-", "±")
    words = _words(plain)
    stem = "".join(words)
    if "±" in plain and not re.search(r"\w ?±", plain):
        return Heading(text, stem, unit=unit, is_error=True)
    if "±" in plain:  # "S2 ± error" heads both
        plain = plain.partition("±")[0]
        words = _words(plain)
        stem = "".join(words)
    others = [word for word in words if not re.fullmatch(_ERROR, word)]
    if len(others) < len(words):
        return Heading(text, "".join(others), unit=unit, is_error=True)
    names = _names()
    bare = re.sub(f"^(?:{_ERROR}|d)|(?:{_ERROR})$", "", stem)
    if stem not in names and bare != stem and (bare in names or stem.endswith(("err", "error"))):
        return Heading(text, bare, unit=unit, is_error=True)
    found, rest = _named_in(words)
    if not found or _OPERATOR.search(plain) or _DERIVED.intersection(rest):
        stated = _BRACKETS.search(text[:_LONGEST])
        return Heading(text, stem, unit=unit or (stated[1].strip() if stated else ""))
    quantity = names[found]
    field = _FIELD.search(plain) if quantity.needs_field else None
    return Heading(
        text,
        stem,
        quantity,
        unit,
        is_inverse=found in quantity.inverse_headings,
        field=float(field[1]) if field else None,
        is_exact=not rest and not re.search(r"[ _]a$", text.lower()),  # Å, or chain A
        is_predicted=bool(_PREDICTED.intersection(rest)),
        derived_by=next((_FROM_SHIFTS[word] for word in rest if word in _FROM_SHIFTS), ""),
    )


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower().replace("^", "").replace("**", "").strip()


def _words(plain: str) -> list[str]:
    return re.findall(r"[^\W_]+", plain)


def _names() -> dict[str, Quantity]:
    return {
        name: quantity
        for quantity in (*QUANTITIES.values(), SHIFT)
        for name in (*quantity.headings, *quantity.inverse_headings)
    }


def _without_unit(text: str) -> tuple[str, str]:
    """A heading's name and its unit, which is in brackets or comes last."""
    for bracket in _BRACKETS.finditer(text):
        # S2(s) is the slow order parameter, and "RMSF chain (A)" hardly occurs.
        rest = text[: bracket.start()] + text[bracket.end() :]
        if is_unit(bracket[1]) and _takes_units(rest):
            return rest, bracket[1].strip()
    for separator in re.finditer(r"[ _/,]+(?:in )?", text):
        name, unit = text[: separator.start()], text[separator.end() :]
        if name and is_unit(unit) and _takes_units(name):
            return name, unit
    return text, ""


def _takes_units(name: str) -> bool:
    words = _words(_plain(name))
    found, _ = _named_in(words)
    return "chain" not in words[-1:] and (not found or bool(_names()[found].unit))


def _named_in(words: list[str]) -> tuple[str, list[str]]:
    """The one quantity's name that a run of these words spells, and the other words."""
    names = _names()
    runs = [
        slice(start, stop)
        for start in range(len(words))
        for stop in range(start + 1, min(start + 5, len(words) + 1))
        if "".join(words[start:stop]) in names
    ]
    # One letter names a quantity only if it comes first: "B (obs)", but not "sample B".
    runs = [run for run in runs if run.start == 0 or len("".join(words[run])) > 1]
    if not runs:
        return "", words
    run = max(runs, key=lambda run: len("".join(words[run])))
    name, rest = "".join(words[run]), words[: run.start] + words[run.stop :]
    if any(names.get(word, names[name]) != names[name] for word in rest if len(word) > 1):
        return "", words
    return name, rest
