"""Which row of a profile each raw atom takes its value from."""

from __future__ import annotations

import numpy as np

from ..structure import Structure
from ..structure.atoms import Atoms
from ..structure.chemistry import ATOM_ALIASES
from ..structure.groups import encode
from .profile import Profile


def rows_for_atoms(
    profile: Profile, structure: Structure, atoms: Atoms, owner: np.ndarray
) -> np.ndarray:
    """For each raw atom, its row in a profile that follows the structure, or -1.

    Where the rows are atoms, every alternative location of an atom gets the one value.

    Parameters
    ----------
    owner : each raw atom's row among the structure's residues, or -1, as `Structure.owner`
    """
    if profile.atom is None:
        return owner
    residue = structure.ids.find(profile.by_residue().ids)[profile.residue]
    name, names = encode(profile.atom.tolist())
    # One row and one column more, where the index -1 finds nothing.
    table = np.full((len(structure) + 1, len(names) + 1), -1, np.int32)
    table[residue[residue >= 0], name[residue >= 0]] = np.flatnonzero(residue >= 0)
    code = {text: number for number, text in enumerate(names)}
    raw_names = [kind[0].upper() for kind in atoms.kinds]
    column = [code.get(raw, code.get(ATOM_ALIASES.get(raw, ""), -1)) for raw in raw_names]
    return table[owner, np.array(column, np.intp)[atoms.kind]]
