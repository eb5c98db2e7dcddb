"""A head on the encoder for single atoms. `training.networks.atoms` is its torch twin."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from .. import progress
from ..features.atom_packing import atom_features
from ..features.graph import Blocks, Graph
from ..structure import Structure
from ..structure.crystal import Crystal
from ..structure.groups import encode
from ..structure.molecule import Molecule
from ..structure.side_chains import atom_types
from . import encoder, weights
from .layers import chunks, joined, linear, relu, rms_norm

OUTPUTS = ("b", "against_ca", "local", "log_half_width")
TYPICAL_ATOMS = 8  # in a residue


class AtomInputs(NamedTuple):
    """What the head reads of some atoms, which are in the order of their residues.

    Attributes
    ----------
    residues : blocks with a row for each of the structure's residues
    atoms : blocks with a row for each atom
    residue, type : for each atom, its row in `residues` and in `ATOM_TYPES`
    graph : what the encoder read
    """

    residues: Blocks
    atoms: Blocks
    residue: np.ndarray
    type: np.ndarray
    graph: Graph


def atom_inputs(
    structure: Structure, atoms: np.ndarray, crystal: Crystal | None = None
) -> AtomInputs:
    """Run the encoder, and measure the surroundings of the rows `atoms`."""
    parameters = weights.load("structure")
    with progress.step(0, 2):
        encoding = encoder.encode_structure(parameters, structure, crystal)
        state = encoder.chain_state(parameters, structure, encoding)
    b, half_width = encoder.b_outputs(parameters, state).T
    residues = {
        "b": b[:, None],
        "band": np.log(half_width)[:, None],
        "local_b": encoder.local_outputs(parameters, encoding),
        "local_state": rms_norm(encoding.state),
        "chain_state": state.own,
        "in_crystal": encoding.graph.nodes["in_crystal"],
    }
    types = atom_types(structure)
    with progress.step(1, 2):
        features = atom_features(structure, encoding.graph, atoms, types, b)
    return AtomInputs(residues, features, structure.residue[atoms], types[atoms], encoding.graph)


def run(head: weights.Weights, inputs: AtomInputs) -> Blocks:
    """The head's `OUTPUTS`, each of shape (atoms, 1). It needs all atoms of a residue, or none.

    "b" is near a z-score over the chain's atoms. "against_ca" is log B less that of the C-alpha,
    and "local" is log B less the rigid-body part, both on the scale of their spread.
    """
    size = len(inputs.residues["b"])
    outputs = np.empty((len(inputs.residue), len(OUTPUTS)), np.float32)
    for residues in chunks(size):
        rows = slice(*np.searchsorted(inputs.residue, [residues.start, residues.stop]))
        residue = inputs.residue[rows] - residues.start
        context = _joined_rows(inputs.residues, head["residue_inputs"], residues)
        context = relu(linear(head, "residue_in", context))
        state = linear(head, "atom_in", _joined_rows(inputs.atoms, head["atom_inputs"], rows))
        state += head["types.weight"].take(inputs.type[rows], 0)
        state += linear(head, "to_atoms", context).take(residue, 0)
        relu(state)
        gathered = _sums_by_residue(state, residue, len(context)) / TYPICAL_ATOMS
        context = relu(linear(head, "gather", np.concatenate([context, gathered], 1)))
        hidden = linear(head, "up", state)
        hidden += linear(head, "back", context).take(residue, 0)
        state += linear(head, "down", relu(hidden))
        outputs[rows] = linear(head, "out", relu(state))
    blocks = dict(zip(OUTPUTS, outputs.T[..., None]))
    blocks["b"] = blocks["b"] + inputs.residues["b"][inputs.residue]
    return blocks


def _sums_by_residue(values: np.ndarray, residue: np.ndarray, size: int) -> np.ndarray:
    """As a sparse product, which is several times faster than `group_sum` on many columns."""
    starts = np.searchsorted(residue, np.arange(size + 1))
    members = (np.ones(len(residue), np.float32), np.arange(len(residue)), starts)
    return csr_matrix(members, (size, len(residue))) @ values


def _joined_rows(blocks: Blocks, order: np.ndarray, rows: slice) -> np.ndarray:
    return joined({name: block[rows] for name, block in blocks.items()}, order)


def average_atoms(
    molecule: Molecule,
    atoms: np.ndarray,
    function: Callable[[Structure], tuple[np.ndarray, np.ndarray]],
) -> tuple[np.ndarray, np.ndarray]:
    """`Molecule.average` for the first state's rows `atoms`; both shapes are (atoms, columns).

    `function` gives the rows of some of a state's atoms, and their values. Atoms are matched
    between states by their residue and their name.
    """
    first = molecule.structure
    if molecule.count == 1:
        values = function(first)[1]
        return values, np.zeros_like(values)
    slot, names = encode(first.name[atoms].tolist())
    slot_of = {name: number for number, name in enumerate(names)}

    def by_name(state: Structure) -> np.ndarray:
        rows, values = function(state)
        slots = [slot_of.get(name, len(names)) for name in state.name[rows].tolist()]
        table = np.full((len(state), len(names) + 1, values.shape[1]), np.nan, np.float32)
        table[state.residue[rows], slots] = values
        return table

    with np.errstate(invalid="ignore"):  # most residues lack most names
        mean, spread = molecule.average(by_name)
    return mean[first.residue[atoms], slot], spread[first.residue[atoms], slot]
