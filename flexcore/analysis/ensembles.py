"""Quantities measured over the states of an ensemble or a trajectory."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..dynamics.ensemble import measure_fluctuation, measure_motion
from ..errors import FlexError
from ..profiles import origins
from ..profiles.profile import Profile
from ..profiles.quantities import QUANTITIES, RMSF, S2
from ..structure.molecule import Molecule


class _Measured(NamedTuple):
    values: np.ndarray
    rmsf: np.ndarray
    how: str = ""


def _order_parameters(molecule: Molecule, fit: np.ndarray | None) -> _Measured:
    structure = molecule.structure
    if structure.detail == "trace":
        raise FlexError("a C-alpha trace has no N-H bonds to give S2; use quantity=rmsf")
    motion = measure_motion(molecule.count, molecule.bonds)
    s2 = np.where(structure.has_backbone, motion.s2, np.nan)
    if not motion.domain.any():
        return _Measured(s2, motion.rmsf)
    domains = motion.domain.max() + 1
    return _Measured(s2, motion.rmsf, f", within each of {domains} domains that move apart")


def _fluctuations(molecule: Molecule, fit: np.ndarray | None) -> _Measured:
    rmsf = measure_fluctuation(molecule.count, molecule.bonds, fit)
    if fit is None or fit.all():
        return _Measured(rmsf, rmsf)
    return _Measured(rmsf, rmsf, f", fitted on {fit.sum()} of {len(fit)} residues")


MEASURES: dict[str, Callable[[Molecule, np.ndarray | None], _Measured]] = {
    S2.key: _order_parameters,
    RMSF.key: _fluctuations,
}


def measure_ensemble(molecule: Molecule, quantity: str, fit: np.ndarray | None = None) -> Profile:
    """Measure S² or RMSF over all states.

    Parameters
    ----------
    quantity : a key of `MEASURES`
    fit : a mask of the residues on which RMSF is fitted, shape (residues,); None for all.
        S² is always relative to each residue's own domain.
    """
    key = quantity.strip().lower()
    if key not in MEASURES:
        raise FlexError(f"unknown quantity {quantity!r}; choose {' or '.join(MEASURES)}")
    joined, structure = molecule.joined, molecule.structure
    if molecule.copies and joined.count < 2:
        raise FlexError(
            f"the {molecule.count} states are the copies of one assembly, not its conformers, so "
            "they show no motion; predict it, or load an ensemble or a trajectory"
        )
    if joined.count < 2:
        raise FlexError("one state has no motion to measure; load an ensemble or a trajectory")
    values, rmsf, how = MEASURES[key](joined, None if fit is None else molecule.unfolded(fit))
    states = f"{joined.count} states"
    if molecule.copies:
        states = f"{joined.count} conformers of an assembly of {len(molecule.copies)} copies"
    note = f"measured over {states}{how}; median RMSF {np.median(rmsf):.2f} Å"
    values = molecule.folded(values)
    profile = Profile.of(structure, values, QUANTITIES[key], origins.ENSEMBLE, origins.ENSEMBLE)
    return profile.noting(*structure.notes, note)
