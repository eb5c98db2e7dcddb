"""What a model is, what goes into it beside the molecule, and what comes out."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..profiles.quantities import Quantity
from ..structure.molecule import Molecule


class Options(NamedTuple):
    """What a user may ask of a model. `Model.options` names those that it takes.

    Attributes
    ----------
    crystal : add the packing of symmetry mates
    scale : give B in Å²
    weights : a folder with ESM-2
    plddt : whether the B column holds a predicted model's confidence; None to find out
    """

    crystal: bool = False
    scale: bool = False
    weights: str = ""
    plddt: bool | None = None


class Estimate(NamedTuple):
    """A model's output. Arrays have shape (residues,), or that of `atoms`.

    Attributes
    ----------
    values : in the unit of the model's quantity
    uncertainty : half-width of the 80 % band
    spread : standard deviation over states
    atoms : the rows of the structure's atoms that have values, in the order of their residues
    notes : what the user should be told
    """

    values: np.ndarray
    uncertainty: np.ndarray | None = None
    spread: np.ndarray | None = None
    atoms: np.ndarray | None = None
    notes: tuple[str, ...] = ()


class Model(NamedTuple):
    """A row of the table of models. It has either `from_molecule` or `from_sequence`.

    Attributes
    ----------
    quantity : what its values are
    name, summary : for commands, and for help
    options : the names of the `Options` that it takes
    per_atom : whether its rows are atoms
    cutoff : where its values count as flexible, if not at the quantity's own cutoff
    """

    quantity: Quantity
    name: str
    summary: str
    from_molecule: Callable[[Molecule, Options], Estimate] | None = None
    from_sequence: Callable[[str, Options], Estimate] | None = None
    options: tuple[str, ...] = ()
    per_atom: bool = False
    cutoff: float | None = None
