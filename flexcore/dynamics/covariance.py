"""How the nodes of an elastic network fluctuate, without ever forming a dense matrix."""

from __future__ import annotations

import numpy as np
from scipy.sparse import bsr_matrix

from .. import progress
from ..structure.groups import group_mean, group_rows
from ..structure.vectors import unit
from .factors import Factors, block_numbers
from .network import Network
from .rigid import compact_blocks, rigid_basis, rigid_part

MOST_EXACT = 15_000  # degrees of freedom; larger networks move as rigid blocks
PATCH = 600  # nodes
TETHER = 1e-6  # a faint spring from each node to its place, which makes the matrix invertible


class Covariance:
    """The inverse of one molecule's stiffness matrix, with its rigid-body motion taken out.

    Past `MOST_EXACT` degrees of freedom, compact blocks of nodes move as rigid bodies (Tama et
    al. 2000).
    """

    def __init__(self, network: Network) -> None:
        self._network = network
        self._rigid = _rigid_basis(network, network.weight)
        self._stiffness = _stiffness_matrix(network)
        nodes, axes = len(network.xyz), network.axes
        self._exact = nodes * axes <= MOST_EXACT
        if self._exact:
            self._block = np.arange(nodes)
            self._motions = np.broadcast_to(np.eye(axes), (nodes, axes, axes))
        else:
            size = int(np.ceil(2 * nodes * self._rigid.shape[2] / MOST_EXACT))
            self._block = compact_blocks(network.xyz, network.chain, size)
            self._motions = _rigid_basis(network, np.ones(nodes), self._block)
        self._basis = bsr_matrix((self._motions.copy(), self._block, np.arange(nodes + 1)))
        self._to_blocks = self._basis.T
        matrix = self._stiffness if self._exact else self._to_blocks @ self._stiffness @ self._basis
        centres = group_mean(self._block, network.xyz, np.ones(nodes))
        self._factors = Factors(matrix, centres, TETHER)

    def respond(self, forces: np.ndarray) -> np.ndarray:
        """The displacements that `forces` cause; both have shape (nodes, axes, cases)."""
        weight = self._network.weight
        net = rigid_part(self._rigid, np.ones(len(weight)), forces)
        moved = self._solve(forces - weight[:, None, None] * net)
        return moved - rigid_part(self._rigid, weight, moved)

    def variances(self) -> np.ndarray:
        """Each node's mean square displacement after a weighted superposition; shape (nodes,)."""
        motions, rigid = self._motions, self._rigid
        of_blocks = self._factors.inverse_blocks()[self._block]
        unfitted = np.sum(motions @ of_blocks * motions, (1, 2))
        forces = rigid * self._network.weight[:, None, None]
        with_frame = self._solve(forces)
        of_frame = np.tensordot(forces, with_frame, ((0, 1), (0, 1)))
        fitted = unfitted + np.sum((rigid @ of_frame - 2 * with_frame) * rigid, (1, 2))
        return np.maximum(fitted, 0)

    def missed_variances(self) -> np.ndarray:
        """What rigid blocks miss: each chain's own fluctuation, with all around it held still."""
        if self._exact:
            return np.zeros(len(self._block))
        xyz, stiffness = self._network.xyz, self._stiffness
        variances, numbers = np.empty(len(xyz)), block_numbers(stiffness)
        patches = group_rows(compact_blocks(xyz, self._network.chain, PATCH))
        for nodes in progress.tracked(patches):
            kept = numbers[nodes][:, nodes]
            patch = bsr_matrix((stiffness.data[kept.data - 1], kept.indices, kept.indptr))
            with progress.listening(lambda fraction: None):
                blocks = Factors(patch, xyz[nodes], TETHER).inverse_blocks()
            variances[nodes] = np.trace(blocks, axis1=1, axis2=2)
        return variances

    def _solve(self, forces: np.ndarray) -> np.ndarray:
        on_blocks = self._to_blocks @ forces.reshape(-1, forces.shape[2])
        return (self._basis @ self._factors.solve(on_blocks)).reshape(forces.shape)


def fluctuations(network: Network) -> np.ndarray:
    """Each node's root mean square displacement within its fold; shape (nodes,).

    The unit is that of √(kT / stiffness).
    """
    variances = np.zeros(len(network.xyz))
    pieces = list(network.pieces(network.fold))
    for done, (nodes, piece) in enumerate(pieces):
        with progress.step(done, len(pieces)):
            variances[nodes] = _variances(piece)
    return np.sqrt(variances)


def _variances(molecule: Network) -> np.ndarray:
    with progress.step(0, 3):
        covariance = Covariance(molecule)
    with progress.step(1, 3):
        variances = covariance.variances()
    with progress.step(2, 3):
        return variances + covariance.missed_variances()


def notes_on(network: Network, piece: np.ndarray) -> list[str]:
    """What a user should know of a network that is solved in these `piece`s, one for each node."""
    notes, floppy = [], np.count_nonzero(network.floppy)
    pieces = np.unique(piece[network.weight > 0])
    if len(pieces) > 1:
        notes.append(f"{len(pieces)} pieces do not hold each other, so each moves in its own frame")
    if floppy:
        notes.append(f"{floppy} floppy residues were left out of the superposition")
    if np.bincount(piece)[pieces].max() * network.axes > MOST_EXACT:
        notes.append("this is large, so its slow motions are those of rigid blocks of residues")
    return notes


def _rigid_basis(
    network: Network, weight: np.ndarray, group: np.ndarray | None = None
) -> np.ndarray:
    """The motions that stretch no spring: without directions, only a common shift."""
    if network.axes == 3:
        return rigid_basis(network.xyz, weight, group)
    total = weight.sum() if group is None else np.bincount(group, weight)[group]
    return (np.ones(len(weight)) / np.sqrt(total))[:, None, None]


def _stiffness_matrix(network: Network) -> bsr_matrix:
    """The Hessian, or the Kirchhoff matrix, from how each node's motion stretches each spring."""
    xyz, pairs, axes = network.xyz, network.pairs, network.axes
    pull = np.sqrt(network.stiffness)[:, None]
    if axes == 3:
        pull = pull * unit(xyz.take(pairs[:, 1], 0) - xyz.take(pairs[:, 0], 0))
    ends = np.stack([-pull, pull], 1).reshape(-1, 1, axes)
    starts = np.arange(0, pairs.size + 1, 2)
    stretch = bsr_matrix((ends, pairs.ravel(), starts), (len(pairs), len(xyz) * axes))
    return stretch.T @ stretch
