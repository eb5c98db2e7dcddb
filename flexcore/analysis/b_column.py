"""What a B column holds: measured B, a predicted model's confidence, or a saved prediction."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from ..errors import FlexError
from ..models import MODELS
from ..models.estimation import estimate
from ..models.model import Options
from ..profiles import origins
from ..profiles.confidence import plddt_of
from ..profiles.correlation import spearman
from ..profiles.normalisation import normalised
from ..profiles.profile import Profile
from ..profiles.quantities import PLDDT, B
from ..structure.molecule import Molecule

SMALLEST_B = 2.0  # Å²
# Rank correlations between the steps from residue to residue. In the validation set a model's
# steps follow those of measured B at up to 0.77 for residues' means, and 0.88 for C-alphas.
_SAME_STEPS, _SAME_STEPS_IN_TRACE = 0.82, 0.9
_FEWEST_TO_TELL = 8  # residues
_FEWEST_SIGNED = 30  # atoms


def b_column(molecule: Molecule, atoms: bool = False) -> Profile:
    """The original B column under its true name, measured B or pLDDT; by residue or by atom."""
    structure, plddt = molecule.structure, plddt_of(molecule)
    if plddt is not None:
        return Profile.of(structure, plddt, PLDDT, origins.B_COLUMN, origins.B_COLUMN)
    return measured_b(molecule, atoms)


def measured_b(molecule: Molecule, atoms: bool = False) -> Profile:
    """Measured B in Å² at each C-alpha or each protein atom. Raises if the column holds none."""
    reason, structure = why_not_measured(molecule), molecule.structure
    if reason:
        raise FlexError(f"{reason}, so there is no measured B to use")
    rows = structure.protein_atoms if atoms else None
    values = molecule.b if rows is None else molecule.atom_b[rows]
    return Profile.of(structure, values, B, origins.B_COLUMN, origins.B_COLUMN, rows)


def why_not_b(molecule: Molecule) -> str:
    """Why the column is not B in Å², whether measured or predicted; or "" if it may be."""
    b = molecule.b
    if np.ptp(b) < 1e-3:
        return "the b column is constant"
    if plddt_of(molecule) is not None:
        return "the b column seems to hold pLDDT (confidence), which falls where B would rise"
    if b.mean() < SMALLEST_B or (np.median(b) < 2 * SMALLEST_B and _is_by_residue(molecule)):
        return "the b column's values are too small to be B in Å²"
    return ""


def why_not_measured(molecule: Molecule) -> str:
    """Why the column is not measured B, or "" if it may be."""
    reason = why_not_b(molecule)
    if not reason and (_is_signed(molecule) or _is_predicted_by_residue(molecule)):
        return "the b column holds a prediction that was saved after scale=1"
    return reason


def signed(b: np.ndarray) -> np.ndarray:
    """B at the nearest odd hundredth of Å², by which a saved per-atom prediction is known."""
    return (2 * np.floor(50 * b) + 1) / 100


def _is_signed(molecule: Molecule) -> bool:
    """Whether nearly all atoms of some chain have B as `signed` leaves it."""
    structure = molecule.structure
    atoms = structure.protein_atoms
    hundredths, chain = (
        np.rint(100 * molecule.atom_b[atoms]),
        structure.chain[structure.residue[atoms]],
    )
    # Equal neighbours count once, as refinement can leave many atoms at one value.
    counted = np.diff(hundredths, prepend=np.inf) != 0
    odd, total = (np.bincount(chain, rows) for rows in (counted & (hundredths % 2 == 1), counted))
    return bool(np.any((total >= _FEWEST_SIGNED) & (odd >= 0.97 * total)))


def _uniform_residues(molecule: Molecule) -> np.ndarray:
    """Which residues have one value on all their atoms, as painting leaves them."""
    residue = molecule.structure.residue
    differs = (molecule.atom_b != molecule.b[residue]) & (residue >= 0)
    return np.bincount(residue[differs], minlength=len(molecule.structure)) == 0


def _is_by_residue(molecule: Molecule) -> bool:
    return _uniform_residues(molecule).mean() > 0.9


def _is_predicted_by_residue(molecule: Molecule) -> bool:
    """Whether a chain's B rises and falls from residue to residue just as a model's values do.

    Low-resolution structures also have one B for each residue, so that alone does not tell.
    """
    structure, uniform = molecule.structure, _uniform_residues(molecule)
    chains = [rows[uniform[rows]] for rows, _ in structure.sequences()]
    chains = [rows for rows in chains if len(rows) >= _FEWEST_TO_TELL]
    if not chains:
        return False
    least = _SAME_STEPS_IN_TRACE if structure.detail == "trace" else _SAME_STEPS
    steps = [np.diff(molecule.b[rows]) for rows in chains]
    for values in _predictions(molecule):
        for rows, own in zip(chains, steps):
            # Few residues may agree by chance, so they must agree more closely.
            needed = max(least, 1 - len(rows) / 400)
            if spearman(own, np.diff(values[rows])) > needed:
                return True
    return False


def _predictions(molecule: Molecule) -> Iterator[np.ndarray]:
    """The values of each model that gives Å² for residues, and needs no download."""
    for model in MODELS:
        if "scale" not in model.options or model.per_atom or "weights" in model.options:
            continue
        yield estimate(model, molecule, Options()).values
        if "crystal" in model.options:
            with suppress(FlexError):
                yield estimate(model, molecule, Options(crystal=True)).values


def normalised_b(molecule: Molecule) -> np.ndarray:
    """Measured B at each C-alpha as a z-score in its chain."""
    return normalised(measured_b(molecule).values, molecule.structure.chain)
