"""The table of quantities. Nothing else knows one of them by name."""

from __future__ import annotations

import math
from typing import NamedTuple

from ..errors import FlexError

_ANY = (-math.inf, math.inf)
_POSITIVE = (0, math.inf)
_RATES = (("1/s", 1.0), ("Hz", 1.0), ("rad/s", 1.0), ("1/ms", 1000.0))
_TIMES = (("s", 1.0), ("ms", 0.001))


class Quantity(NamedTuple):
    """What values mean.

    Attributes
    ----------
    key : its name in commands and saved tables
    name, unit : as printed
    high_is_flexible : the direction, which sets colours and thickness
    limits : the default colour range; without one, the values' own is used
    cutoff : the value from which a residue counts as flexible
    valid : the range that a measurement can have
    typical : where a protein's median lies; outside it, a file's unit is in doubt
    bounds : the range that a true value can have, to which bands are cut
    site : where it is observable: at each "residue", backbone "amide" or "methyl" group
    headings : what other programs call it, in lower case and without punctuation
    units : other units that it is written in, each with the factor that converts to `unit`
    inverse_headings, inverse_units : the same for its reciprocal, as T1 is of R1
    needs_field : whether it depends on the spectrometer's field
    normalised : the key of its z-score in each chain, if only that can be compared
    predictor : the word that selects the models to score it against, if that is not `key`
    ends : the words for its rigid and its flexible end
    is_difference : whether it is a change or a residual, centred on 0
    """

    key: str
    name: str
    high_is_flexible: bool
    unit: str = ""
    limits: tuple[float, float] | None = None
    cutoff: float | None = None
    valid: tuple[float, float] = _ANY
    bounds: tuple[float, float] = _ANY
    site: str = "residue"
    headings: tuple[str, ...] = ()
    units: tuple[tuple[str, float], ...] = ()
    normalised: str = ""
    predictor: str = ""
    ends: tuple[str, str] = ("rigid", "flexible")
    is_difference: bool = False
    typical: tuple[float, float] = _ANY
    inverse_headings: tuple[str, ...] = ()
    inverse_units: tuple[tuple[str, float], ...] = ()
    needs_field: bool = False

    @property
    def label(self) -> str:
        """The name with its unit: RMSF (Å)."""
        return f"{self.name} ({self.unit})" if self.unit else self.name

    @property
    def word(self) -> str:
        """What users type to have it predicted: "b" for both B and normalised B."""
        return self.predictor or self.key


S2 = Quantity(
    "s2",
    "S²",
    high_is_flexible=False,
    limits=(0.6, 0.9),
    cutoff=0.7,
    valid=(0, 1.2),  # fits do overshoot 1 a little
    bounds=(0, 1),
    site="amide",
    headings=(
        *("s2", "s2value", "s2exp", "s2obs", "s2nh", "o2nh"),
        *("orderparameter", "orderparameters", "orderparam", "orderparamval"),
    ),
)
S2_AXIS = Quantity(
    "s2_axis",
    "methyl-axis S²",
    high_is_flexible=False,
    limits=(0.2, 0.9),
    cutoff=0.4,
    valid=(0, 1.2),
    bounds=(0, 1),
    site="methyl",
    headings=("s2axis", "o2axis", "saxis2", "s2ax", "s2methyl", "methyls2", "methylaxiss2"),
)
B = Quantity(
    "b",
    "B",
    high_is_flexible=True,
    unit="Å²",
    headings=(
        *("b", "bfactor", "bfactors", "bfac", "bvalue", "biso", "bisoorequiv"),
        *("tempfactor", "temperaturefactor"),
    ),
    units=(("nm²", 100.0),),
    normalised="b_norm",
)
B_NORM = Quantity(
    "b_norm",
    "normalised B",
    high_is_flexible=True,
    limits=(-1.5, 2.5),
    cutoff=1.0,
    headings=("bnorm", "normalisedb", "normalizedb", "normalisedbfactor", "normalizedbfactor"),
    normalised="b_norm",
    predictor="b",
)
RMSF = Quantity(
    "rmsf",
    "RMSF",
    high_is_flexible=True,
    unit="Å",
    limits=(0.0, 3.0),
    cutoff=1.5,
    valid=_POSITIVE,
    typical=(0.3, math.inf),
    bounds=_POSITIVE,
    headings=("rmsf", "rmsfluctuation", "rootmeansquarefluctuation", "atomicflx"),
    units=(("nm", 10.0), ("pm", 0.01)),
)
PLDDT = Quantity(
    "plddt",
    "pLDDT",
    high_is_flexible=False,
    limits=(50.0, 90.0),
    cutoff=70.0,
    valid=(0, 100),
    bounds=(0, 100),
    headings=("plddt",),
    predictor="s2",
    ends=("confident", "unsure"),
)
NOE = Quantity(
    "noe",
    "NOE",
    high_is_flexible=False,
    limits=(0.3, 0.85),
    cutoff=0.65,
    valid=(-10, 1.5),  # theory allows -3.9 to 0.9, but a ratio of weak peaks is noisy
    site="amide",
    headings=(
        *("noe", "noes", "hetnoe", "hnoe", "xnoe", "ssnoe", "nhnoe"),
        *("heteronoe", "heteronuclearnoe", "noeratio", "hetnoeratio"),
    ),
    predictor="s2",
    needs_field=True,
)
# In a protein, fast motion raises R1 and lowers R2. Slow exchange raises R2, and is `REX`.
R1 = Quantity(
    "r1",
    "R1",
    high_is_flexible=True,
    unit="s⁻¹",
    valid=(1e-3, 50),
    typical=(0.1, 6),
    bounds=_POSITIVE,
    site="amide",
    headings=("r1",),
    units=_RATES,
    inverse_headings=("t1",),
    inverse_units=_TIMES,
    ends=("low", "high"),
    needs_field=True,
)
R2 = R1._replace(
    key="r2",
    name="R2",
    high_is_flexible=False,
    valid=(1e-3, 1000),
    typical=(1, 150),
    headings=("r2",),
    inverse_headings=("t2",),
    ends=("high", "low"),
)
REX = Quantity(
    "rex",
    "Rex",
    high_is_flexible=True,
    unit="s⁻¹",
    limits=(0.0, 5.0),
    cutoff=1.0,
    bounds=_POSITIVE,
    site="amide",
    headings=("rex",),
    units=_RATES,
    ends=("no exchange", "exchange"),
)
# Of the quantities in one file, the first in this order is shown.
QUANTITIES = {
    quantity.key: quantity for quantity in (S2, S2_AXIS, B, B_NORM, RMSF, PLDDT, NOE, R2, R1, REX)
}

# What values of unlike quantities are compared as.
Z_SCORE = Quantity("z", "flexibility, as a z-score", high_is_flexible=True, limits=B_NORM.limits)
_DIFFERENCES = ("change", "residual")


def difference_of(quantity: Quantity, kind: str = "change") -> Quantity:
    """The quantity of a "change" in, or a "residual" of, another; its range is centred on 0."""
    limits = cutoff = None
    if quantity.limits:
        half = round((quantity.limits[1] - quantity.limits[0]) / 3, 3)
        limits = (-half, half)
        cutoff = half / 2 if quantity.high_is_flexible else -half / 2
    return Quantity(
        f"{quantity.key}_{kind}",
        f"{kind} in {quantity.name}",
        quantity.high_is_flexible,
        quantity.unit,
        limits,
        cutoff,
        site=quantity.site,
        ends=("more rigid", "more flexible"),
        is_difference=True,
    )


def known_quantity(key: str) -> Quantity | None:
    """The table's quantity with this key, or a difference of one, or None."""
    if key in QUANTITIES:
        return QUANTITIES[key]
    base, _, kind = key.rpartition("_")
    known = {**QUANTITIES, Z_SCORE.key: Z_SCORE}
    if base in known and kind in _DIFFERENCES:
        return difference_of(known[base], kind)
    return None


def own_quantity(
    key: str, name: str = "", unit: str = "", high_is_flexible: bool = True
) -> Quantity:
    """A quantity that the table lacks. Its ends claim nothing about flexibility."""
    ends = ("low", "high") if high_is_flexible else ("high", "low")
    return Quantity(key, name or key, high_is_flexible, unit, ends=ends)


def order_parameter_at(site: str) -> Quantity:
    """The order parameter that is observed at an "amide" or at a "methyl" group."""
    for quantity in (S2, S2_AXIS):
        if quantity.site == site.strip().lower():
            return quantity
    raise FlexError(f"site must be {S2.site} or {S2_AXIS.site}, not {site!r}")
