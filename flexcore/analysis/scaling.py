"""From normalised B to Å²."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..models import weights
from ..profiles.normalisation import moments
from ..profiles.profile import Profile
from ..profiles.quantities import B_NORM, B
from ..structure.molecule import Molecule
from .b_column import signed, why_not_b

LOWEST_B = 1.0  # Å²


def in_square_angstroms(profile: Profile, molecule: Molecule) -> Profile:
    """A prediction with each chain's own mean and spread of B, or else with typical ones."""
    mean, deviation, note = _chain_scales(molecule, profile.atom is not None)
    if profile.atom is not None:  # some atoms may have no row
        structure = molecule.structure
        residue = structure.ids.find(profile.by_residue().ids)[profile.residue]
        first_atom = np.searchsorted(structure.residue[structure.protein_atoms], residue)
        mean, deviation = mean[first_atom], deviation[first_atom]
    assert B_NORM.limits
    low, high = (max(round(mean.mean() + z * deviation.mean()), 0) for z in B_NORM.limits)
    quantity = B._replace(limits=(low, max(high, low + 1)), cutoff=float(np.mean(mean + deviation)))
    values = np.maximum(mean + deviation * profile.values, LOWEST_B)
    return replace(
        profile.noting(note),
        values=values if profile.atom is None else signed(values),
        quantity=quantity,
        uncertainty=None if profile.uncertainty is None else profile.uncertainty * deviation,
        spread=None if profile.spread is None else profile.spread * deviation,
    )


def _chain_scales(molecule: Molecule, by_atom: bool) -> tuple[np.ndarray, np.ndarray, str]:
    """The mean and standard deviation in Å² for each residue or atom, and where they are from."""
    structure = molecule.structure
    b, chain, typical = molecule.b, structure.chain, "typical_b"
    if by_atom:
        atoms = structure.protein_atoms
        b, chain, typical = (
            molecule.atom_b[atoms],
            chain[structure.residue[atoms]],
            "typical_atom_b",
        )
    reason = why_not_b(molecule)
    if reason:
        mean, deviation = weights.load("calibration")[typical]
        note = f"scaled to a typical {mean:.0f} ± {deviation:.0f} Å², as {reason}"
        return np.full(len(b), mean), np.full(len(b), deviation), note
    mean, deviation = moments(b, chain)
    note = "scaled to the mean and spread that each chain had in the b column"
    return mean, np.where(deviation > 1e-3, deviation, b.std()), note
