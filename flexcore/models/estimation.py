"""Running a model on a molecule."""

from __future__ import annotations

from functools import cache

import numpy as np

from .. import progress
from ..structure import Structure
from ..structure.molecule import Molecule
from .model import Estimate, Model, Options

_LESS_KNOWN = {
    "backbone": "only the backbone was known, so this is less accurate than with side chains",
    "trace": "only a C-alpha trace was known, so this is less accurate than with all atoms",
}


def estimate(model: Model, molecule: Molecule, options: Options) -> Estimate:
    """A model's values for a molecule, with all that the user should be told of them."""
    structure = molecule.structure
    if not model.from_molecule:
        return _from_sequences(model, structure, options)
    found = model.from_molecule(molecule, options)
    notes = (*molecule.notes, *found.notes)
    if structure.detail in _LESS_KNOWN:
        notes = (*notes, _LESS_KNOWN[structure.detail])
    return found._replace(spread=found.spread if molecule.count > 1 else None, notes=notes)


def _from_sequences(model: Model, structure: Structure, options: Options) -> Estimate:
    assert model.from_sequence
    run = cache(model.from_sequence)  # copies of a chain are predicted once
    chains, parts = structure.sequences(), []
    for done, (_, sequence) in enumerate(chains):
        with progress.step(done, len(chains)):
            parts.append(run(sequence, options))
    bands = [part.uncertainty for part in parts if part.uncertainty is not None]
    values = np.concatenate([part.values for part in parts])
    return Estimate(values, np.concatenate(bands) if bands else None, notes=structure.notes)
