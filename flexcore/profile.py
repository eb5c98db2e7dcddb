"""Per-residue values, predicted or measured, with what they mean."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from .atoms import ResidueIds
from .structure import Structure
from .version import __version__


class Quantity(NamedTuple):
    """What values mean. `limits` is the default colour range, and `cutoff` marks flexible."""

    key: str
    label: str
    high_is_flexible: bool
    limits: tuple[float, float] | None = None
    cutoff: float | None = None
    ends: tuple[str, str] = ("rigid", "flexible")
    is_difference: bool = False


S2 = Quantity("s2", "S²", False, (0.6, 0.9), 0.7)
B_NORM = Quantity("b_norm", "normalised B", True, (-1.5, 2.5), 1.0)
B = Quantity("b", "B (Å²)", True)
RMSF = Quantity("rmsf", "RMSF (Å)", True, (0.0, 3.0), 1.5)
QUANTITIES = {quantity.key: quantity for quantity in (S2, B_NORM, B, RMSF)}
ARRAYS = ("values", "observable", "segment", "uncertainty", "spread")


def difference_of(quantity: Quantity, kind: str = "change") -> Quantity:
    """The quantity of a change in, or a residual of, another; its range is centred on 0."""
    low, high = quantity.limits or (0, 0)
    half = round((high - low) / 3, 3)
    return Quantity(
        f"{quantity.key}_{kind}",
        f"{kind} in {quantity.label}",
        quantity.high_is_flexible,
        (-half, half) if half else None,
        half / 2 * (1 if quantity.high_is_flexible else -1) or None,
        ("more rigid", "more flexible"),
        True,
    )


@dataclass(frozen=True)
class Profile:
    """One value for each residue.

    Attributes
    ----------
    values : NaN only where measured data has none
    observable : False where no experiment could give the value, as S² of proline
    segment : equal for the residues of one unbroken stretch of chain
    uncertainty : half-width of the 80 % band, or a measurement's stated error
    spread : standard deviation over the states of an ensemble
    notes : what a reader should know, such as what was skipped
    """

    ids: ResidueIds
    values: np.ndarray
    quantity: Quantity
    model: str
    observable: np.ndarray
    segment: np.ndarray
    uncertainty: np.ndarray | None = None
    spread: np.ndarray | None = None
    notes: tuple[str, ...] = ()
    version: str = __version__

    @classmethod
    def of(
        cls, structure: Structure, values: np.ndarray, quantity: Quantity, model: str, **rest: Any
    ) -> Profile:
        observable = structure.has_amide if quantity.key == S2.key else np.ones(len(values), bool)
        return cls(structure.ids, values, quantity, model, observable, structure.segment, **rest)

    def __len__(self) -> int:
        return len(self.values)

    def __repr__(self) -> str:
        return f"<Profile of {self.quantity.key} by {self.model}, {len(self)} residues>"

    def arrays(self) -> dict[str, np.ndarray]:
        return {name: getattr(self, name) for name in ARRAYS if getattr(self, name) is not None}

    def take(self, rows: np.ndarray) -> Profile:
        arrays: dict[str, Any] = {name: array[rows] for name, array in self.arrays().items()}
        return replace(self, ids=self.ids.take(rows), **arrays)

    def on(self, ids: ResidueIds) -> Profile:
        """The same values on other residues; NaN for those that are not here."""
        rows = self.ids.find(ids)
        taken = self.take(rows)
        return replace(taken, ids=ids, values=np.where(rows >= 0, taken.values, np.nan))

    def flexibility(self) -> np.ndarray:
        """The values, signed so that high is flexible."""
        return self.values if self.quantity.high_is_flexible else -self.values

    def limits(self) -> tuple[float, float]:
        """The quantity's fixed range, or else one that holds nearly all values."""
        if self.quantity.limits:
            return self.quantity.limits
        low, high = np.nanpercentile(self.values, [2, 98])
        if low == high:
            low, high = np.nanmin(self.values), max(np.nanmax(self.values), low + 1e-3)
        return float(low), float(high)

    def flexible(self, cutoff: float | None = None) -> np.ndarray:
        """Residues past the cutoff; without a usual one, the most flexible fifth."""
        cutoff = self.quantity.cutoff if cutoff is None else cutoff
        if cutoff is None:
            return self.flexibility() > np.nanpercentile(self.flexibility(), 80)
        return self.values >= cutoff if self.quantity.high_is_flexible else self.values <= cutoff


def join(profiles: Sequence[Profile]) -> Profile:
    """Profiles of one quantity, end to end."""
    if len(profiles) == 1:
        return profiles[0]
    arrays: dict[str, Any] = {
        name: np.concatenate([p.arrays().get(name, np.full(len(p), np.nan)) for p in profiles])
        for name in {name for profile in profiles for name in profile.arrays()}
    }
    breaks = np.concatenate([np.diff(p.segment, prepend=-1) != 0 for p in profiles])
    arrays["segment"] = np.cumsum(breaks) - 1
    return replace(
        profiles[0],
        ids=ResidueIds.joined(p.ids for p in profiles),
        model="+".join(dict.fromkeys(p.model for p in profiles)),
        notes=tuple(dict.fromkeys(note for p in profiles for note in p.notes)),
        **arrays,
    )
