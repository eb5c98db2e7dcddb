"""A molecule's collective motions, its rigid domains, and what they explain of a change."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..dynamics.animation import animate
from ..dynamics.covariance import notes_on
from ..dynamics.hinges import find_domains, find_hinges
from ..dynamics.modes import FEWEST_RESIDUES, MoleculeModes, modes_by_molecule, slowest_of_all
from ..dynamics.network import Network, anisotropic_network, build_network
from ..errors import FlexError
from ..profiles import origins
from ..profiles.confidence import plddt_of
from ..profiles.profile import Profile
from ..profiles.quantities import RMSF
from ..structure import Structure
from ..structure.molecule import Molecule
from ..structure.residues import ResidueIds
from ..structure.vectors import best_rotation, norm
from ..wording import counted
from .differences import pair_residues

MODELS = ("network", "anm")
FEWEST_MODES, MOST_MODES = 10, 100
SMALLEST_CHANGE = 0.05  # Å of RMSD


class Change(NamedTuple):
    """What modes explain of the difference between two structures.

    Attributes
    ----------
    paired : the number of residues that were compared
    rmsd : of their C-alphas after superposition, in Å
    overlaps : shape (modes,), the cosine between each mode and the change, without its sign
    explained : shape (modes,), the share of the squared change that each mode adds
    """

    paired: int
    rmsd: float
    overlaps: np.ndarray
    explained: np.ndarray

    @property
    def cumulative(self) -> np.ndarray:
        """The overlap of the change with the first mode, the first two, and so on."""
        return np.sqrt(np.cumsum(self.explained))


@dataclass(frozen=True, repr=False)
class Modes:
    """The slowest motions of some residues, slowest first.

    Attributes
    ----------
    ids : the residues
    xyz : float array, shape (residues, 3), their C-alphas in Å
    vectors : float array, shape (modes, residues, 3); orthonormal, and 0 where `floppy`
    shares : shape (modes,), each mode's share of all the motion
    floppy : per residue, whether it is in a loose tail or piece, which the modes leave out
    molecule, rows : the molecule with any copies joined, and these residues' rows in it
    change : what the modes explain of a second structure, once `compared_with` one
    """

    ids: ResidueIds
    xyz: np.ndarray
    vectors: np.ndarray
    shares: np.ndarray
    floppy: np.ndarray
    model: str
    notes: tuple[str, ...]
    molecule: Molecule
    rows: np.ndarray
    _network: Network
    _fields: np.ndarray  # like `vectors`, but of all nodes
    _by_molecule: list[MoleculeModes]
    change: Change | None = None

    def __len__(self) -> int:
        return len(self.vectors)

    def __repr__(self) -> str:
        return f"<{len(self)} modes by {self.model}, {len(self.rows)} residues>"

    @cached_property
    def _all_domains(self) -> np.ndarray:
        return find_domains(self.molecule.structure, self._by_molecule)

    @property
    def domains(self) -> np.ndarray:
        """Each residue's rigid domain, from 1 for the largest; 0 where `floppy`."""
        return self._all_domains[self.rows]

    @property
    def hinges(self) -> np.ndarray:
        """Which residues lie where a chain passes from one domain to another."""
        return find_hinges(self.molecule.structure, self._all_domains)[self.rows]

    def displacements(self, mode: int, amplitude: float = 0) -> np.ndarray:
        """Each residue's move in Å along a `mode`, counting from 1; shape (residues, 3).

        `amplitude` is the farthest that any goes. With 0 it suits the size of what moves.
        """
        return self._scale(mode, amplitude) * self.vectors[mode - 1]

    def frames(
        self, mode: int, bonds: np.ndarray, count: int, amplitude: float = 0
    ) -> list[np.ndarray]:
        """The molecule's raw atoms through one swing to and fro, each of shape (atoms, 3).

        The first frame is the structure itself. `bonds`, shape (bonds, 2), keep their lengths.
        """
        displaced = self._scale(mode, amplitude) * self._fields[mode - 1]
        phases = np.sin(2 * np.pi * np.arange(count) / count).round(9)
        steps, order = np.unique(phases, return_inverse=True)
        atoms, structure = self.molecule.atoms, self.molecule.structure
        distinct = animate(atoms, structure, self._network, displaced, bonds, steps)
        return [distinct[step] for step in order]

    def compared_with(self, other: Molecule, chosen: np.ndarray | None = None) -> Modes:
        """These modes with their `change` to the `chosen` residues of another conformation.

        Residues are paired by sequence.
        """
        first, second = self.molecule.structure, other.joined.structure
        rows, other_rows = self.rows[~self.floppy], _joined_rows(other, chosen)
        own, theirs = pair_residues(_labelled(first).take(rows), _labelled(second).take(other_rows))
        vectors = self.vectors[:, ~self.floppy][:, own]
        change = _explain(vectors, first.ca[rows[own]], second.ca[other_rows[theirs]])
        return replace(self, change=change)

    def _scale(self, mode: int, amplitude: float) -> float:
        if not 1 <= mode <= len(self):
            raise FlexError(f"there is no mode {mode}; choose from 1 to {len(self)}")
        lengths = norm(self.vectors[mode - 1])
        if amplitude:
            return amplitude / lengths.max()
        radius = norm(self.xyz[lengths > 0].std(0))
        # A long nucleic acid follows its protein like a lever, and must not swing wildly either.
        beads = norm(self._fields[mode - 1, len(self.molecule.structure) :])
        return min(0.35 * radius, 12.0) / max(lengths.max(), beads.max(initial=0) / 2)


def find_modes(
    molecule: Molecule, count: int = FEWEST_MODES, model: str = "", chosen: np.ndarray | None = None
) -> Modes:
    """The slowest modes of a molecule's first state, with all the copies of an assembly.

    Parameters
    ----------
    count : how many; at least ten are found
    model : "network", the default, or the textbook "anm"
    chosen : a mask of the residues whose motion is wanted. The others hold them, and give way.
    """
    molecule, rows = molecule.joined, _joined_rows(molecule, chosen)
    structure, model = molecule.structure, model.strip().lower() or MODELS[0]
    if model not in MODELS:
        raise FlexError(f"unknown model {model!r}; choose from {', '.join(MODELS)}")
    if count > MOST_MODES:
        raise FlexError(f"{count} modes is past the limit of {MOST_MODES}; ask for fewer")
    if model == "anm":
        network = anisotropic_network(structure)
    else:
        network = build_network(structure, plddt_of(molecule))
    network = _about(network, rows)
    count = max(count, FEWEST_MODES)
    by_molecule = modes_by_molecule(network, count)
    fields, shares = slowest_of_all(by_molecule, count, len(network.xyz))
    included = np.isin(rows, np.concatenate([m.nodes[m.counted] for m in by_molecule]))
    notes = [*structure.notes, *notes_on(network, network.molecule)]
    loose = np.count_nonzero(~included & ~network.floppy[rows])
    if loose:
        notes.append(f"left out {counted(loose, 'residue')} in small loose pieces")
    return Modes(
        structure.ids.take(rows),
        structure.ca[rows],
        fields[:, rows] * included[:, None],
        shares,
        ~included,
        model,
        tuple(notes),
        molecule,
        rows,
        network,
        fields,
        by_molecule,
    )


def _joined_rows(molecule: Molecule, chosen: np.ndarray | None) -> np.ndarray:
    if chosen is None:
        return np.arange(len(molecule.joined.structure))
    return np.flatnonzero(molecule.unfolded(chosen))


def _about(network: Network, rows: np.ndarray) -> Network:
    """The network with weight on these residues alone. Floppy ones count if no others do."""
    chosen = np.isin(np.arange(len(network.xyz)), rows)
    weight, floppy = network.weight * chosen, network.floppy
    if np.count_nonzero(weight) < FEWEST_RESIDUES:
        weight, floppy = chosen.astype(float), floppy & ~chosen
    return network._replace(weight=weight, floppy=floppy)


def _labelled(structure: Structure) -> Profile:
    """A profile that has only labels, which are what pairing reads."""
    return Profile.of(structure, np.zeros(len(structure)), RMSF, origins.COMPUTED, "")


def _explain(vectors: np.ndarray, xyz: np.ndarray, other: np.ndarray) -> Change:
    """Project the move from `xyz` to `other`, both of shape (residues, 3), on the `vectors`."""
    if 3 * len(xyz) - 6 < len(vectors):
        raise FlexError(
            f"only {len(xyz)} residues pair up, which {len(vectors)} modes would fit whatever "
            "they did; compare forms of one protein"
        )
    xyz, other = xyz - xyz.mean(0), other - other.mean(0)
    move = (other @ best_rotation(other.T @ xyz) - xyz).ravel()
    rmsd = float(norm(move) / np.sqrt(len(xyz)))
    if rmsd < SMALLEST_CHANGE:
        raise FlexError("the two structures have the same shape; give another conformation")
    direction, flat = move / norm(move), vectors.reshape(len(vectors), -1)
    overlaps = np.abs(flat @ direction) / np.maximum(norm(flat), 1e-12)
    # Without the residues that have no partner, the modes are no longer orthogonal.
    basis, triangle = np.linalg.qr(flat.T)
    explained = np.where(np.abs(triangle.diagonal()) > 1e-9, (direction @ basis) ** 2, 0)
    return Change(len(xyz), rmsd, overlaps, explained)
