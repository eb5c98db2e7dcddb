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

from ..errors import FlexError
from ..structure import Structure
from ..structure.vectors import dot, norm
from .surface import PROBE, radii

MOST_ATOMS = 1_000_000
SAMPLES_PER_VOLUME = 3  # to each Å³
_GOLDEN_STEPS = 1.22074408460576 ** -np.arange(1.0, 4)  # fill a cube evenly (Roberts's sequence)


class Pocket(NamedTuple):
    has_mouth: bool  # False for a cavity
    volume: float  # Å³ outside the atoms' van der Waals spheres
    lining: np.ndarray  # rows of residues, or from `voids`, of spheres
    corners: np.ndarray  # of its tetrahedra, shape (n, 4, 3)

    def contains(self, points: np.ndarray) -> np.ndarray:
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
    corners = points[vertices]
    edges = corners[:, 1:] - corners[:, :1]
    inverse = np.linalg.inv(edges)
    lift = (dot(edges, edges) + weight[vertices[:, :1]] - weight[vertices[:, 1:]]) / 2
    centre = np.einsum("nij,nj->ni", inverse, lift)  # of equal power, from the first corner
    power = dot(centre, centre) - weight[vertices[:, 0]]
    # Signed distance from that centre to the face opposite each corner; negative is beyond it.
    normals = np.concatenate([-inverse.sum(2)[:, None], inverse.transpose(0, 2, 1)], 1)
    height = (dot(normals, centre[:, None]) + [1, 0, 0, 0]) / norm(normals)

    outside = len(vertices)
    own = np.broadcast_to(np.arange(outside)[:, None], beyond.shape)
    upstream = _graph(beyond[height < 0], own[height < 0], outside + 1)
    trapped = np.append(power > 0, False)
    trapped[breadth_first_order(upstream, outside, return_predecessors=False)] = False

    # The probe passes a face if it clears its atoms all the way between the two centres.
    facing = np.argmax(np.r_[beyond, beyond[:1]][beyond] == own[..., None], 2)
    other_height = np.r_[height, np.ones((1, 4))][beyond, facing]
    narrowest = np.where((height > 0) & (other_height > 0), power[:, None] - height**2, 1)
    passable = trapped[own] & np.append(power > 0, True)[beyond] & (narrowest > 0)
    inner = passable & trapped[beyond]
    label = connected_components(_graph(own[inner], beyond[inner], outside), directed=False)[1]
    mouths = set(label[(passable & ~inner).any(1)].tolist())

    rows = np.flatnonzero(trapped)
    rows = rows[np.argsort(label[rows], kind="stable")]
    found, free = [], np.zeros(outside)
    free[rows] = _free_volumes(np.sort(vertices[rows]), points, radius)
    for cells in np.split(rows, np.flatnonzero(np.diff(label[rows])) + 1) if len(rows) else []:
        volume = float(free[cells].sum())
        lining = np.unique(vertices[cells])
        found.append(Pocket(label[cells[0]] in mouths, volume, lining, corners[cells] + origin))
    return sorted(found, key=lambda pocket: -pocket.volume)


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
    counts = np.ceil(SAMPLES_PER_VOLUME * volume).astype(np.intp) + 2
    cell = np.repeat(np.arange(len(counts)), counts)
    serial = np.arange(len(cell)) - (np.cumsum(counts) - counts - vertices.sum(1))[cell]
    shares = np.diff(np.sort(serial[:, None] * _GOLDEN_STEPS % 1), prepend=0, append=1)
    samples = np.einsum("ni,nij->nj", shares, corners[cell])
    distance, atom = cKDTree(points).query(samples, 3, distance_upper_bound=radius.max())
    is_free = (distance > np.append(radius, 0)[atom]).all(1)
    return volume * np.bincount(cell, is_free, len(counts)) / counts
