"""The functions that `flexcore` offers. All take the same kinds of structure."""

from __future__ import annotations

import os
from typing import Union

import numpy as np

from .analysis import environment, prediction
from .analysis.b_column import normalised_b
from .analysis.catalogue import compute_feature
from .analysis.modes import Modes, find_modes
from .errors import FlexError
from .io.fasta import read_fasta
from .io.structures import StructureFile, read_structure
from .models import find_model
from .models.model import Options
from .profiles.profile import Profile
from .profiles.quantities import B_NORM, RMSF, order_parameter_at
from .structure.molecule import Molecule

Source = Union[Molecule, StructureFile, str, "os.PathLike[str]"]


def as_molecule(source: Source, state: int = 0) -> Molecule:
    """The molecule of a PDB or mmCIF file, of what `read_structure` gave, or itself.

    `state` picks one of a file's models, counting from 1; 0 keeps them all.
    """
    if isinstance(source, Molecule):
        if state:
            raise FlexError("choose the state where the molecule is made: file.molecule(state)")
        return source
    file = source if isinstance(source, StructureFile) else read_structure(source)
    return file.molecule(state)


def predict(source: Source, quantity: str, model: str = "", state: int = 0) -> Profile:
    """Any quantity that has a model, by its default model or a named one.

    Parameters
    ----------
    source : the path of a PDB or mmCIF file, what `read_structure` gave, or a `Molecule`
    state : one of a file's models, counting from 1; 0 averages over them

    Examples
    --------
    >>> flexcore.predict("il2.pdb", "s2", "contact")
    <Profile of s2 by contact, 126 residues>
    """
    return prediction.predict(find_model(quantity, model), as_molecule(source, state))


def predict_s2(
    source: Source, model: str = "", state: int = 0, site: str = "amide", plddt: bool | None = None
) -> Profile:
    """Order parameters, from 0 (free) to 1 (fixed).

    Parameters
    ----------
    source, model, state : as for `predict`
    site : "amide" for each backbone N-H, or "methyl" for each methyl group's axis
    plddt : whether the B column holds a predicted model's confidence; None to find out

    Examples
    --------
    >>> profile = flexcore.predict_s2("il2.pdb")
    >>> profile.label(int(profile.values.argmin()))
    'SER4'
    >>> flexcore.predict_s2("il2.pdb", site="methyl").quantity.key
    's2_axis'
    """
    chosen = find_model(order_parameter_at(site).key, model)
    return prediction.predict(chosen, as_molecule(source, state), Options(plddt=plddt))


def predict_b(
    source: Source,
    model: str = "",
    state: int = 0,
    crystal: bool = False,
    scale: bool = False,
    weights: str = "",
    atoms: bool = False,
) -> Profile:
    """Normalised B: a z-score in each chain, high where flexible.

    Parameters
    ----------
    source, model, state : as for `predict`
    crystal : add the packing of symmetry mates
    scale : give Å², with the mean and spread of the B column, or typical ones
    weights : a folder with ESM-2, for the model "esm"
    atoms : a value for every heavy atom

    Examples
    --------
    >>> flexcore.predict_b("1tii.pdb", crystal=True, scale=True)
    <Profile of b by network in crystal, 712 residues>
    >>> flexcore.predict_b("il2.pdb", atoms=True).label(1)
    'SER4/CA'
    """
    chosen = find_model(B_NORM.key, model, atoms)
    options = Options(bool(crystal), bool(scale), weights)
    return prediction.predict(chosen, as_molecule(source, state), options)


def predict_rmsf(source: Source, model: str = "", state: int = 0) -> Profile:
    """Each C-alpha's root-mean-square fluctuation in Å. The arguments are those of `predict`.

    Examples
    --------
    >>> flexcore.predict_rmsf("il2.pdb").quantity.label
    'RMSF (Å)'
    """
    return predict(source, RMSF.key, model, state)


def modes(source: Source, count: int = 10, model: str = "", state: int = 0) -> Modes:
    """The slowest collective motions of the first state, or of a chosen one.

    Parameters
    ----------
    source, state : as for `predict`
    count : how many; at least ten are found
    model : "network", the default, or the textbook "anm"

    Examples
    --------
    >>> found = flexcore.modes("il2.pdb")
    >>> found.vectors.shape
    (10, 126, 3)
    """
    return find_modes(as_molecule(source, state), count, model)


def predict_sequence(
    sequence: str, model: str = "sequence", name: str = "", weights: str = ""
) -> Profile:
    """Normalised B from one-letter codes. Residues are numbered from 1, in the object `name`.

    Examples
    --------
    >>> flexcore.predict_sequence("MQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEG", name="ubq")
    <Profile of b_norm by sequence, 35 residues>
    """
    chosen = find_model(B_NORM.key, model or "sequence")
    return prediction.predict_letters(chosen, sequence, name, Options(weights=weights))


def predict_fasta(
    path: str | os.PathLike[str], model: str = "sequence", weights: str = ""
) -> dict[str, Profile]:
    """`predict_sequence` for each record of a FASTA file, by name."""
    return {name: predict_sequence(s, model, name, weights) for name, s in read_fasta(path).items()}


def feature(source: Source, name: str, offset: int = 0, state: int = 0) -> Profile:
    """A named feature of residue i + `offset` at each residue i; otherwise as `predict`.

    Examples
    --------
    >>> flexcore.feature("il2.pdb", "asa").quantity.label
    'accessible area (Å²)'
    """
    return compute_feature(as_molecule(source, state), name, offset)


def analyze(source: Source, z: np.ndarray | None = None, state: int = 0) -> environment.Analysis:
    """Normalised B by environment: the measured B, or `z` of shape (residues,).

    Examples
    --------
    >>> means = flexcore.analyze("1tii.pdb").means
    >>> means["buried"] < 0 < means["exposed"]
    True
    """
    molecule = as_molecule(source, state)
    values = normalised_b(molecule) if z is None else z
    return environment.analyze_molecule(molecule, values, np.ones(len(values), bool))
