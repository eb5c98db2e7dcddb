"""The slowest collective motions of an elastic network."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .. import progress
from ..errors import FlexError
from .covariance import Covariance
from .lanczos import largest_eigenpairs
from .network import Network
from .rigid import rigid_basis, rigid_part

FEWEST_RESIDUES = 6  # which have twelve modes
SMALL_MOLECULE = 30  # residues; beside a larger one, such a piece gets no modes


class MoleculeModes(NamedTuple):
    """The modes of one molecule, slowest first.

    Attributes
    ----------
    nodes : its nodes, as rows of the whole network
    counted : per node, whether the modes are about it; the others follow
    fields : float array, shape (modes, nodes, 3), orthonormal over the `counted` nodes
    variances : the mean square amplitude of each, in units of kT / stiffness
    total : the same, summed over all the modes that there are
    """

    nodes: np.ndarray
    counted: np.ndarray
    fields: np.ndarray
    variances: np.ndarray
    total: float


def modes_by_molecule(network: Network, count: int) -> list[MoleculeModes]:
    """The `count` slowest modes of each molecule's weighted nodes, or all if it has fewer."""
    sizes = np.bincount(network.molecule, network.weight > 0)
    if sizes.max() < FEWEST_RESIDUES:
        raise FlexError(
            f"collective motions need at least {FEWEST_RESIDUES} residues that hold together, "
            f"and the largest piece has {sizes.max():.0f}; select more, or use predict_rmsf"
        )
    large = sizes >= min(SMALL_MOLECULE, sizes.max())
    # Squared weights act as masses, so that a loose end does not make a slow mode by itself.
    network = network._replace(weight=network.weight**2 * large[network.molecule])
    pieces, found = list(network.pieces(network.molecule)), []
    for done, (nodes, piece) in enumerate(pieces):
        with progress.step(done, len(pieces)):
            found.append(_modes_of_molecule(nodes, piece, count))
    return found


def slowest_of_all(
    molecules: Sequence[MoleculeModes], count: int, nodes: int
) -> tuple[np.ndarray, np.ndarray]:
    """The `count` slowest modes of a network of `nodes` nodes. Each moves one molecule.

    Returns
    -------
    fields : shape (modes, nodes, 3)
    shares : shape (modes,), of the motion of all the molecules
    """
    modes = [(v, m.nodes, field) for m in molecules for v, field in zip(m.variances, m.fields)]
    variances, rows, own_fields = zip(*sorted(modes, key=lambda mode: -mode[0])[:count])
    fields = np.zeros((len(variances), nodes, 3))
    for field, own, own_field in zip(fields, rows, own_fields):
        field[own] = own_field
    return fields, np.array(variances) / sum(molecule.total for molecule in molecules)


def _modes_of_molecule(nodes: np.ndarray, network: Network, count: int) -> MoleculeModes:
    with progress.step(0, 3):
        covariance, counted = Covariance(network), network.weight > 0
    root = np.sqrt(network.weight[counted])[:, None, None]
    size = 3 * len(root)

    def displaced(vectors: np.ndarray) -> np.ndarray:
        forces = np.zeros((len(counted), 3, vectors.shape[1]))
        forces[counted] = root * vectors.reshape(len(root), 3, -1)
        return covariance.respond(forces)

    def apply(vectors: np.ndarray) -> np.ndarray:
        return (root * displaced(vectors)[counted]).reshape(size, -1)

    with progress.step(1, 3):
        variances, vectors = largest_eigenpairs(apply, size, min(count, size - 6))
    with progress.step(2, 3):
        total = float(network.weight @ covariance.variances())
    fields = _orthonormal(network.xyz, counted, displaced(vectors))
    return MoleculeModes(nodes, counted, fields, variances, total)


def _orthonormal(xyz: np.ndarray, counted: np.ndarray, fields: np.ndarray) -> np.ndarray:
    """Unweighted unit vectors without rigid motion, from (nodes, 3, modes) to (modes, nodes, 3).

    The first k of them span what the first k `fields` do, and each points the way that opens the
    molecule.
    """
    weight = counted.astype(float)
    fields = fields - rigid_part(rigid_basis(xyz, weight), weight, fields)
    triangle = np.linalg.qr(fields[counted].reshape(-1, fields.shape[2]), "r")
    fields = np.tensordot(np.linalg.inv(triangle), fields, (0, 2))
    opening = np.tensordot(fields[:, counted], xyz[counted] - xyz[counted].mean(0))
    return fields * np.where(opening < 0, -1, 1)[:, None, None]
