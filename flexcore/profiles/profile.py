"""Values on residues or atoms, with what they mean and where they come from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from ..errors import FlexError
from ..structure import Structure
from ..structure.groups import encode, find_rows, group_mean, occurrence
from ..structure.residues import ResidueIds
from ..version import __version__
from .origins import LOADED_PREDICTION
from .quantities import Quantity

# The fields that have an entry for each row, and what stands in where a joined part lacks one.
_COLUMNS = {
    "values": np.nan,
    "models": "",
    "origins": "",
    "observable": True,
    "segment": 0,
    "uncertainty": np.nan,
    "spread": np.nan,
    "atom": "",
}


@dataclass(frozen=True)
class Profile:
    """One value for each residue, or for each named atom. Arrays have shape (rows,).

    Attributes
    ----------
    ids : each row's residue
    values : in the quantity's unit; NaN without a measurement, or without the atoms for one
    models : the name of what made each row
    origins : where each row comes from: predicted, loaded, loaded prediction, ensemble, b column
        or computed
    observable : False where no experiment could give the value, as S² of proline
    segment : equal for the rows of one unbroken stretch of chain
    uncertainty : half-width of the 80 % band, or a measurement's stated error
    spread : standard deviation over the states of an ensemble
    atom : each row's atom name, or None if the rows are residues. A residue's atoms are adjacent.
    notes : what a reader should know, such as what was skipped
    version : of the release that made the values
    """

    ids: ResidueIds
    values: np.ndarray
    quantity: Quantity
    models: np.ndarray
    origins: np.ndarray
    observable: np.ndarray
    segment: np.ndarray
    uncertainty: np.ndarray | None = None
    spread: np.ndarray | None = None
    atom: np.ndarray | None = None
    notes: tuple[str, ...] = ()
    version: str = __version__

    @classmethod
    def of(
        cls,
        structure: Structure,
        values: np.ndarray,
        quantity: Quantity,
        origin: str,
        model: str,
        atoms: np.ndarray | None = None,
        uncertainty: np.ndarray | None = None,
        spread: np.ndarray | None = None,
        notes: tuple[str, ...] = (),
    ) -> Profile:
        """Values for all of a structure's residues, or for the rows `atoms` of its atoms.

        `atoms` must be in the order of their residues, as `Structure.protein_atoms` is.
        """
        observable = np.ones(len(structure), bool)
        if quantity.site == "amide":
            observable = structure.has_amide
        ids, segment, atom = structure.ids, structure.segment, None
        if atoms is not None:
            residue, atom = structure.residue[atoms], structure.name[atoms]
            ids, segment, observable = ids.take(residue), segment[residue], observable[residue]
        models, origins = repeated(model, len(values)), repeated(origin, len(values))
        about = (models, origins, observable, segment, uncertainty, spread, atom, notes)
        return cls(ids, values, quantity, *about)

    def __len__(self) -> int:
        return len(self.values)

    def __repr__(self) -> str:
        return f"<Profile of {self.quantity.key} by {self.model}, {len(self)} {self.row_name}s>"

    @cached_property
    def model(self) -> str:
        """What made the values; several are joined by +."""
        return "+".join(dict.fromkeys(self.models.tolist()))

    @cached_property
    def origin(self) -> str:
        """Where the values come from; several origins are joined by +."""
        return "+".join(dict.fromkeys(self.origins.tolist()))

    @property
    def source(self) -> str:
        """The model, in words that keep a saved prediction from passing for a measurement."""
        if LOADED_PREDICTION in self.origin:
            return f"saved prediction by {self.model}"
        return self.model

    @property
    def row_name(self) -> str:
        """What a row is: "residue" or "atom"."""
        return "residue" if self.atom is None else "atom"

    def label(self, row: int) -> str:
        """A row as people write it: A/GLY76, or A/LEU8/CD1."""
        if self.atom is None or not self.atom[row]:
            return self.ids.label(row)
        return f"{self.ids.label(row)}/{self.atom[row]}"

    def columns(self) -> dict[str, np.ndarray]:
        """The arrays that this profile has, by name, without the ids."""
        return {name: getattr(self, name) for name in _COLUMNS if getattr(self, name) is not None}

    def take(self, rows: np.ndarray) -> Profile:
        """The profile at these rows, or under this mask."""
        columns: dict[str, Any] = {name: column[rows] for name, column in self.columns().items()}
        return replace(self, ids=self.ids.take(rows), **columns)

    def derived(self, values: np.ndarray, quantity: Quantity, origin: str = "") -> Profile:
        """Other values on the same rows, without the band and spread of these."""
        origins = repeated(origin, len(self)) if origin else self.origins
        return replace(
            self, values=values, quantity=quantity, origins=origins, uncertainty=None, spread=None
        )

    def noting(self, *notes: str) -> Profile:
        """The profile with further notes."""
        return replace(self, notes=tuple(dict.fromkeys((*self.notes, *notes))))

    def on(self, ids: ResidueIds, atom: np.ndarray | None = None) -> Profile:
        """The same values on other residues, or on their named atoms; NaN where there is none."""
        if atom is None:
            source = self.by_residue()
            rows = source.ids.find(ids)
        elif self.atom is None:
            raise FlexError(f"{self.quantity.label} has a value for each residue, not each atom")
        else:
            source = self
            codes = encode(chain(zip(*self.ids, self.atom), zip(*ids, atom)))[0]
            rows = find_rows(*np.split(codes, [len(self)]))
        taken = source.take(rows)
        return replace(taken, ids=ids, atom=atom, values=np.where(rows >= 0, taken.values, np.nan))

    @cached_property
    def residue(self) -> np.ndarray:
        """Each row's row in `by_residue`."""
        if self.atom is None:
            return np.arange(len(self))
        differs = [column[1:] != column[:-1] for column in (*self.ids, self.segment)]
        return np.r_[0, np.cumsum(np.any(differs, 0))][: len(self)]

    def by_residue(self) -> Profile:
        """One row for each residue: its C-alpha's, or else the mean of its atoms."""
        if self.atom is None:
            return self
        chosen = np.flatnonzero(occurrence(self.residue) == 0)
        alphas = np.flatnonzero(self.atom == "CA")
        chosen[self.residue[alphas]] = alphas
        known = np.isfinite(self.values)
        mean = group_mean(self.residue, np.nan_to_num(self.values), known)
        mean[np.bincount(self.residue, known) == 0] = np.nan
        values = np.where(self.atom[chosen] == "CA", self.values[chosen], mean)
        return replace(self.take(chosen), values=values, atom=None)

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
        """Which rows are past the cutoff; without a usual one, the most flexible fifth."""
        cutoff = self.quantity.cutoff if cutoff is None else cutoff
        if cutoff is None:
            return self.flexibility() > np.nanpercentile(self.flexibility(), 80)
        return self.values >= cutoff if self.quantity.high_is_flexible else self.values <= cutoff


def repeated(text: str, count: int) -> np.ndarray:
    """A column of `count` rows that all hold one text."""
    return np.broadcast_to(np.array(text, object), count)


def join(profiles: Sequence[Profile]) -> Profile:
    """Profiles of one quantity, end to end. Each row keeps its own model and origin."""
    if len(profiles) == 1:
        return profiles[0]
    labels = sorted({profile.quantity.label for profile in profiles})
    if len(labels) > 1:
        raise FlexError(f"this mixes {' and '.join(labels)}; select the part with one of them")
    parts = [profile.columns() for profile in profiles]
    columns: dict[str, Any] = {
        name: np.concatenate([part.get(name, [filler] * len(part["values"])) for part in parts])
        for name, filler in _COLUMNS.items()
        if any(name in part for part in parts)
    }
    breaks = np.concatenate([np.diff(p.segment, prepend=-1) != 0 for p in profiles])
    columns["segment"] = np.cumsum(breaks) - 1
    return replace(
        profiles[0],
        ids=ResidueIds.joined(profile.ids for profile in profiles),
        notes=tuple(dict.fromkeys(note for profile in profiles for note in profile.notes)),
        **columns,
    )
