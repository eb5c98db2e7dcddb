"""Pockets and cavities from the alpha shape, as CASTp defines them (Liang et al. 1998).

Atoms grown by the probe's radius are triangulated. Empty tetrahedra flow towards larger ones;
those whose flow never leaves the molecule form a pocket if the probe can get out of them
through a mouth, and a cavity if it cannot.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import breadth_first_order, connected_components
from scipy.spatial import ConvexHull, cKDTree

from .. import progress
from ..errors import FlexError
from ..structure import Structure
from ..structure.groups import group_rows
from ..structure.vectors import dot, norm
from .surface import PROBE, radii

MOST_ATOMS = 1_000_000
SAMPLES_PER_VOLUME = 3  # to each Å³
MOST_SAMPLES = 2000  # in one tetrahedron; a larger one is nearly all free
_BATCH = 2**17  # tetrahedra whose geometry is in memory at once
_SAMPLE_BATCH = 2**19
_GOLDEN_STEPS = 1.22074408460576 ** -np.arange(1.0, 4)  # fill a cube evenly (Roberts's sequence)


class Pocket(NamedTuple):
    """A pocket or a cavity."""

    has_mouth: bool  # False for a cavity
    volume: float  # Å³ outside the atoms' van der Waals spheres
    lining: np.ndarray  # rows of residues, or from `voids`, of spheres
    corners: np.ndarray  # of its tetrahedra, shape (n, 4, 3)

    def contains(self, points: np.ndarray) -> np.ndarray:
        """Which points lie in it."""
        edges = self.corners[:, 1:] - self.corners[:, :1]
        weights = (points - self.corners[:, :1]) @ np.linalg.inv(edges)
        return ((weights >= 0).all(2) & (weights.sum(2) <= 1)).any(0)


def find_pockets(structure: Structure) -> list[Pocket]:
    """Pockets and cavities of the protein without its ligands, largest first."""
    protein = structure.residue >= 0
    residue = structure.residue[protein]
    found = voids(structure.xyz[protein], radii(structure)[protein])
    return [pocket._replace(lining=np.unique(residue[pocket.lining])) for pocket in found]


def lined_volume(structure: Structure, pockets: list[Pocket], has_mouth: bool) -> np.ndarray:
    """Volume of the largest pocket, or cavity, that each residue lines; 0 if none."""
    volume = np.zeros(len(structure))
    for pocket in reversed(pockets):
        if pocket.has_mouth == has_mouth:
            volume[pocket.lining] = pocket.volume
    return volume


def voids(xyz: np.ndarray, radius: np.ndarray, probe: float = PROBE) -> list[Pocket]:
    """Pockets and cavities among spheres, largest first."""
    if len(xyz) > MOST_ATOMS:
        raise FlexError(f"pockets are limited to {MOST_ATOMS:,} atoms; name a part as the context")
    if len(xyz) < 6:
        return []
    origin = xyz.mean(0)
    # A slight, fixed shake parts points that lie on one sphere or plane.
    points = xyz - origin + np.random.default_rng(0).normal(0, 1e-5, xyz.shape)
    weight = (radius + probe) ** 2
    vertices, beyond = _triangulate(points, weight)
    outside = len(vertices)
    power, height = np.empty(outside), np.empty((outside, 4))
    for start in progress.tracked(range(0, outside, _BATCH)):
        batch = slice(start, start + _BATCH)
        power[batch], height[batch] = _centres(points[vertices[batch]], weight[vertices[batch]])

    flowing, exit_face = np.nonzero(height < 0)
    upstream = _graph(beyond[flowing, exit_face], flowing, outside + 1)
    trapped = np.append(power > 0, False)
    trapped[breadth_first_order(upstream, outside, return_predecessors=False)] = False

    # The probe passes a face if it clears its atoms all the way between the two centres.
    rows = np.flatnonzero(trapped)
    entry, face = np.nonzero(np.append(power > 0, True)[beyond[rows]])
    own, other = rows[entry], beyond[rows[entry], face]
    neighbour = np.minimum(other, outside - 1)
    facing = np.argmax(beyond[neighbour] == own[:, None], 1)
    is_between = (height[own, face] > 0) & ((other == outside) | (height[neighbour, facing] > 0))
    passable = ~is_between | (power[own] > height[own, face] ** 2)
    inner = passable & trapped[other]
    label = connected_components(_graph(own[inner], other[inner], outside), directed=False)[1]
    mouths = set(label[own[passable & ~inner]].tolist())

    vertices, label = vertices[rows], label[rows]
    free, found = _free_volumes(np.sort(vertices), points, radius), []
    for cells in group_rows(label) if len(rows) else []:
        volume, lining = float(free[cells].sum()), np.unique(vertices[cells])
        corners = points[vertices[cells]] + origin
        found.append(Pocket(label[cells[0]] in mouths, volume, lining, corners))
    return sorted(found, key=lambda pocket: -pocket.volume)


def _centres(corners: np.ndarray, weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of each tetrahedron's point of equal power: that power, and its height over each face.

    A face is numbered as the corner opposite it, and a negative height is beyond it.
    """
    edges = corners[:, 1:] - corners[:, :1]
    inverse = np.linalg.inv(edges)
    lift = (dot(edges, edges) + weight[:, :1] - weight[:, 1:]) / 2
    centre = np.einsum("nij,nj->ni", inverse, lift)  # from the first corner
    normals = np.concatenate([-inverse.sum(2)[:, None], inverse.transpose(0, 2, 1)], 1)
    height = (dot(normals, centre[:, None]) + [1, 0, 0, 0]) / norm(normals)
    return dot(centre, centre) - weight[:, 0], height


def _triangulate(points: np.ndarray, weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Weighted Delaunay tetrahedra, and the one beyond each face; one past the last is outside."""
    lifted = np.c_[points, (dot(points, points) - weight) / np.abs(points).max()]
    hull = ConvexHull(lifted, qhull_options="Qt Q12")
    lower = hull.equations[:, 3] < 0
    row = np.where(lower, np.cumsum(lower) - 1, lower.sum())
    return hull.simplices[lower], row[hull.neighbors[lower]]


def _graph(start: np.ndarray, end: np.ndarray, size: int) -> coo_matrix:
    return coo_matrix((np.ones(len(start), bool), (start, end)), (size, size)).tocsr()


def _free_volumes(vertices: np.ndarray, points: np.ndarray, radius: np.ndarray) -> np.ndarray:
    """The volume of each tetrahedron outside all spheres, from points that turn with it."""
    corners = points[vertices]
    volume = np.abs(np.linalg.det(corners[:, 1:] - corners[:, :1])) / 6
    counts = np.minimum(np.ceil(SAMPLES_PER_VOLUME * volume).astype(np.intp) + 2, MOST_SAMPLES)
    tree, reach = cKDTree(points), np.append(radius, 0)
    for rows in group_rows(np.cumsum(counts) // _SAMPLE_BATCH):
        count = counts[rows]
        cell = np.repeat(np.arange(len(rows)), count)
        serial = np.arange(len(cell)) - (np.cumsum(count) - count - vertices[rows].sum(1))[cell]
        shares = np.diff(np.sort(serial[:, None] * _GOLDEN_STEPS % 1), prepend=0, append=1)
        samples = np.einsum("ni,nij->nj", shares, corners[rows[cell]])
        distance, atom = tree.query(samples, 3, distance_upper_bound=radius.max())
        volume[rows] *= np.bincount(cell, (distance > reach[atom]).all(1), len(rows)) / count
    return volume
