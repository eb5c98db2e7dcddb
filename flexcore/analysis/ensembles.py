"""Quantities measured over the states of an ensemble or a trajectory."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ..dynamics.ensemble import measure_motion
from ..errors import FlexError
from ..profiles import origins
from ..profiles.profile import Profile
from ..profiles.quantities import RMSF, S2
from ..structure.molecule import Molecule


def _order_parameters(molecule: Molecule) -> Profile:
    structure = molecule.structure
    if structure.detail == "trace":
        raise FlexError("a C-alpha trace has no N-H bonds to give S2; use quantity=rmsf")
    s2 = np.where(structure.has_backbone, measure_motion(molecule.count, molecule.bonds).s2, np.nan)
    return Profile.of(structure, s2, S2, origins.ENSEMBLE, origins.ENSEMBLE)


def _fluctuations(molecule: Molecule) -> Profile:
    rmsf = measure_motion(molecule.count, molecule.bonds).rmsf
    return Profile.of(molecule.structure, rmsf, RMSF, origins.ENSEMBLE, origins.ENSEMBLE)


MEASURES: dict[str, Callable[[Molecule], Profile]] = {
    S2.key: _order_parameters,
    RMSF.key: _fluctuations,
}


def measure_ensemble(molecule: Molecule, quantity: str) -> Profile:
    """Measure one of `MEASURES` over all states."""
    measure = MEASURES.get(quantity.strip().lower())
    if not measure:
        raise FlexError(f"unknown quantity {quantity!r}; choose {' or '.join(MEASURES)}")
    if molecule.count < 2:
        raise FlexError("one state has no motion to measure; load an ensemble or a trajectory")
    note = f"measured over {molecule.count} states"
    return measure(molecule).noting(*molecule.structure.notes, note)
