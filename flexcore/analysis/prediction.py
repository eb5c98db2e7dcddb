"""From a model and a molecule or a sequence to a `Profile`."""

from __future__ import annotations

import numpy as np

from ..errors import FlexError
from ..models import MODELS
from ..models.estimation import estimate
from ..models.model import Estimate, Model, Options
from ..profiles import origins
from ..profiles.profile import Profile, repeated
from ..profiles.quantities import Quantity
from ..structure import sequences
from ..structure.assembly import Assembly, fold
from ..structure.chemistry import THREE_LETTERS
from ..structure.groups import row_numbers
from ..structure.molecule import Molecule
from ..structure.residues import ResidueIds
from .scaling import in_square_angstroms

_DEFAULTS = Options()


def predict(model: Model, molecule: Molecule, options: Options = _DEFAULTS) -> Profile:
    """A model's values for every residue of a molecule, or for the atoms that it predicts."""
    _check_options(model, options)
    if molecule.copies and model.from_molecule:
        found = _folded(estimate(model, molecule.joined, options), molecule, molecule.copies)
    else:
        found = estimate(model, molecule, options)
    profile = Profile.of(
        molecule.structure,
        found.values,
        _quantity_of(model),
        origins.PREDICTED,
        f"{model.name} in crystal" if options.crystal else model.name,
        found.atoms,
        found.uncertainty,
        found.spread,
        found.notes,
    )
    return in_square_angstroms(profile, molecule) if options.scale else profile


def predict_letters(model: Model, text: str, name: str, options: Options = _DEFAULTS) -> Profile:
    """A model's values for one-letter codes, as residues of the object `name` from 1 up."""
    if not model.from_sequence:
        able = ", ".join(other.name for other in MODELS if other.from_sequence)
        raise FlexError(f"model {model.name} needs a structure; use one of {able}")
    sequence = sequences.clean(text)
    found, size = model.from_sequence(sequence, options), len(sequence)
    ids = ResidueIds(
        object=repeated(name, size),
        segi=repeated("", size),
        chain=repeated("", size),
        resi=np.array(list(map(str, range(1, size + 1))), object),
        resn=np.array(THREE_LETTERS, object)[sequences.codes(sequence)],
    )
    return Profile(
        ids,
        found.values,
        _quantity_of(model),
        models=repeated(model.name, size),
        origins=repeated(origins.PREDICTED, size),
        observable=np.ones(size, bool),
        segment=np.zeros(size, np.intp),
        uncertainty=found.uncertainty,
    )


def _folded(found: Estimate, molecule: Molecule, copies: Assembly) -> Estimate:
    """An estimate for a whole assembly, as each residue's or atom's mean over its copies."""
    joined, distinct, atoms = molecule.joined.structure, molecule.structure, None
    if found.atoms is None:
        rows, size = copies.residue_rows(joined, distinct), len(distinct)
    else:
        copied = copies.atom_rows(joined, distinct)[found.atoms]
        atoms = distinct.protein_atoms[np.isin(distinct.protein_atoms, copied)]
        rows, size = row_numbers(atoms, len(distinct.xyz))[copied], len(atoms)
    band, spread = (
        None if column is None else fold(column, rows, size)
        for column in (found.uncertainty, found.spread)
    )
    values = fold(found.values, rows, size)
    return found._replace(values=values, uncertainty=band, spread=spread, atoms=atoms)


def _quantity_of(model: Model) -> Quantity:
    return model.quantity if model.cutoff is None else model.quantity._replace(cutoff=model.cutoff)


def _check_options(model: Model, options: Options) -> None:
    """Refuse what was asked for and would not be done. A folder of weights asks for nothing."""
    for option, value in options._asdict().items():
        if value is True and option not in model.options:
            able = (f"{m.name} ({m.quantity.word})" for m in MODELS if option in m.options)
            raise FlexError(
                f"{option}=1 is only for {', '.join(dict.fromkeys(able))}; "
                f"not for {model.name} ({model.quantity.word})"
            )
