"""Whole atoms moved along a mode, with bonds that keep their length.

Moving atoms in straight lines would stretch whatever turns. Here each residue and ligand is a
rigid body that follows a screw motion (as in NOLB; Hoffmann and Grudinin 2017), and the bodies are
then nudged until the bonds between them have their lengths again.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_matrix
from scipy.spatial import cKDTree
from scipy.spatial.transform import Rotation

from .. import progress
from ..structure import CA, Structure
from ..structure.atoms import Atoms
from ..structure.groups import group_mean, runs
from ..structure.vectors import dot, norm
from .network import TOUCHING, Network

BOND_TOLERANCE = 0.005  # Å
_MOST_ROUNDS = 300
_NEIGHBOURS = 6
_TAIL_ROOT = 5  # residues


def animate(
    atoms: Atoms,
    structure: Structure,
    network: Network,
    field: np.ndarray,
    bonds: np.ndarray,
    steps: np.ndarray,
) -> np.ndarray:
    """Positions of the raw atoms at each of `steps` times a displacement `field`.

    Parameters
    ----------
    atoms : the raw atoms that `structure` was built from, with hydrogens and alternatives
    field : float array, shape (nodes, 3), in Å
    bonds : int array, shape (bonds, 2), rows of `atoms`
    steps : float array, shape (frames,)

    Returns
    -------
    float32 array, shape (frames, atoms, 3), in Å
    """
    body, centre, shift, turn = _bodies(atoms, structure, network, field)
    arms = atoms.xyz - centre[body]
    frames = np.empty((len(steps), len(body), 3), np.float32)
    for frame, step in zip(frames, progress.tracked(steps.tolist())):
        rotations = Rotation.from_rotvec(step * turn).as_matrix()
        moved = centre + _along_screw(step * shift, step * turn)
        frame[:] = np.einsum("nij,nj->ni", rotations.take(body, 0), arms) + moved.take(body, 0)
    links = np.r_[bonds[body[bonds[:, 0]] != body[bonds[:, 1]]], _trace_links(structure)]
    if len(links):
        lengths = norm(atoms.xyz[links[:, 1]] - atoms.xyz[links[:, 0]])
        vectors = frames[:, links[:, 1]] - frames[:, links[:, 0]]
        frames += _nudges(vectors, lengths, body[links], len(centre)).take(body, 1)
    return frames


def _bodies(
    atoms: Atoms, structure: Structure, network: Network, field: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each atom's rigid body, and each body's centre, shift and turn (as a rotation vector)."""
    shift, turn = field.copy(), _turns(network.xyz, field)
    residues = len(structure)
    for anchor, tail in _tails(structure, network.floppy[:residues]):
        # A floppy tail would swing like a lever. It bends at its root instead, and rides along.
        fading = np.maximum(1 - np.arange(1, len(tail) + 1) / _TAIL_ROOT, 0)
        turn[tail] = fading[:, None] * turn[anchor]
        steps = np.diff(structure.ca[np.r_[anchor, tail]], axis=0)
        shift[tail] = shift[anchor] + np.cumsum(np.cross(turn[tail], steps), 0)

    body, other = structure.owner.copy(), structure.owner < 0
    if not other.any():
        return body, structure.ca, shift[:residues], turn[:residues]
    ligand = np.unique(atoms.residue[other], return_inverse=True)[1]
    body[other] = residues + ligand
    xyz = np.nan_to_num(atoms.xyz[other], posinf=0, neginf=0)
    distance, nearest = cKDTree(network.xyz).query(xyz)
    near = distance < TOUCHING
    return (
        body,
        np.r_[structure.ca, group_mean(ligand, xyz, np.ones(len(xyz)))],
        np.r_[shift[:residues], group_mean(ligand, shift[nearest], near)],
        np.r_[turn[:residues], group_mean(ligand, turn[nearest], near)],
    )


def _tails(structure: Structure, floppy: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """Each floppy stretch with one free end: the residue it hangs from, and its rows from there."""
    for first, last in runs(floppy, structure.segment):
        before, after = structure.preceding[first], structure.following[last]
        if after < 0 <= before:
            yield before, np.arange(first, last + 1)
        elif before < 0 <= after:
            yield after, np.arange(last, first - 1, -1)


def _turns(xyz: np.ndarray, field: np.ndarray) -> np.ndarray:
    """The rotation that best fits how each node's nearest neighbours move around it."""
    distance, near = cKDTree(xyz).query(
        xyz, range(2, _NEIGHBOURS + 2), distance_upper_bound=TOUCHING
    )
    near = np.where(np.isfinite(distance), near, np.arange(len(xyz))[:, None])
    arms, moves = xyz[near] - xyz[:, None], field[near] - field[:, None]
    weighted = arms / np.maximum(distance, 1)[..., None] ** 6  # bonded neighbours count most
    spread = weighted.transpose(0, 2, 1) @ arms
    inertia = (np.trace(spread, axis1=1, axis2=2)[:, None, None] + 1e-6) * np.eye(3) - spread
    return np.linalg.solve(inertia, np.cross(weighted, moves).sum(1)[..., None])[..., 0]


def _along_screw(shift: np.ndarray, turn: np.ndarray) -> np.ndarray:
    """Where a point ends up when its velocity turns with its body. Both have shape (bodies, 3)."""
    angle = np.maximum(norm(turn), 1e-4)[:, None]
    sideways = np.cross(turn, shift)
    backwards = np.cross(turn, sideways)
    bend = (1 - np.cos(angle)) / angle**2 * sideways
    return shift + bend + (angle - np.sin(angle)) / angle**3 * backwards


def _trace_links(structure: Structure) -> np.ndarray:
    """Successive C-alphas that have no peptide bond to hold them, as rows of the raw atoms."""
    rows = np.flatnonzero(structure.following >= 0)
    pairs = np.c_[rows, structure.following[rows]]
    pairs = pairs[~structure.has_backbone[pairs].all(1)]
    return structure.source[structure.backbone_atoms[pairs, CA]]


def _nudges(vectors: np.ndarray, lengths: np.ndarray, ends: np.ndarray, count: int) -> np.ndarray:
    """Shifts of `count` bodies that give each link its length, by SHAKE on all links at once.

    Parameters
    ----------
    vectors : float array, shape (frames, links, 3), each link as it is now
    ends : int array, shape (links, 2), the bodies that it joins

    Returns
    -------
    float32 array, shape (frames, count, 3)
    """
    links, frames = len(ends), len(vectors)
    starts, signs = np.arange(0, 2 * links + 1, 2), np.tile(np.array([-1, 1], np.float32), links)
    across = csr_matrix((signs, ends.ravel(), starts), (links, count))
    # A body with many links, such as a metal, yields less to each, or it would overshoot.
    yielding = 1 / np.maximum(np.bincount(ends.ravel(), minlength=count), 2).astype(np.float32)
    to_bodies = csr_matrix(across.T.multiply(yielding[:, None]))
    vectors = np.ascontiguousarray(vectors.transpose(1, 0, 2))
    lengths, shifts = lengths.astype(np.float32)[:, None], np.zeros((count, frames * 3), np.float32)
    for _ in range(_MOST_ROUNDS):
        now = vectors + (across @ shifts).reshape(vectors.shape)
        length = np.sqrt(dot(now, now)) + np.float32(1e-6)
        if np.abs(length - lengths).max() < BOND_TOLERANCE:
            break
        shifts -= to_bodies @ (now * (1 - lengths / length)[..., None]).reshape(links, -1)
    return shifts.reshape(count, frames, 3).transpose(1, 0, 2)
