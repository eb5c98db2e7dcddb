"""Accessible surface area, burial and depth.

Areas are counted on dots, as by Shrake and Rupley. The dots that a neighbour hides are looked
up as a bit mask by its direction and distance (Le Grand and Merz 1993).
"""

from __future__ import annotations

from functools import cache

import numpy as np
from scipy.spatial import cKDTree

from ..structure import Structure
from ..structure.vectors import dot, norm, unit
from .neighbourhoods import blocks

PROBE = 1.4
BURIAL = ("buried", "intermediate", "exposed")
BURIAL_LIMITS = (0.2, 0.6)  # of the relative area; the paper does not give its own
# In the order of chemistry.LETTERS: NACCESS's areas in an extended Ala-X-Ala peptide.
_EXTENDED = "108 134 140 172 199 80 183 175 201 179 194 144 136 179 239 117 139 151 249 213 165"
EXTENDED_AREA = np.array(_EXTENDED.split(), float)
_RADII = {"C": 1.87, "N": 1.65, "O": 1.40, "S": 1.85, "P": 1.90}
_TRIGONAL = {"D": "CG", "N": "CG", "E": "CD", "Q": "CD", "R": "CZ"}
_DOTS, _GRID, _LEVELS = 256, 48, 64


def radii(structure: Structure) -> np.ndarray:
    """Chothia's radii in Å, as NACCESS uses them; 1.8 for other elements."""
    radius = np.full(len(structure.xyz), 1.8)
    for element, value in _RADII.items():
        radius[structure.element == element] = value
    letter, name = np.append(structure.letters, "")[structure.residue], structure.name
    flat = (name == "C") & (structure.residue >= 0)
    flat |= np.isin(letter, list("FHWY")) & (name != "CA") & (name != "CB")
    for residue, atom in _TRIGONAL.items():
        flat |= (letter == residue) & (name == atom)
    radius[flat & (structure.element == "C")] = 1.76
    radius[(letter == "K") & (name == "NZ")] = 1.50
    return radius


def atom_areas(xyz: np.ndarray, radius: np.ndarray, probe: float = PROBE) -> np.ndarray:
    """Accessible area of each sphere, in Å²."""
    xyz, reach = _upright(xyz).astype(np.float32), (radius + probe).astype(np.float32)
    hidden = np.zeros(len(xyz))
    for rows, near in blocks(xyz, xyz, 2 * reach.max(), 30_000):
        hidden[rows] = _hidden_dots(xyz[near], reach[near])[np.searchsorted(near, rows)]
    return 4 * np.pi * (radius + probe) ** 2 * (1 - hidden / _DOTS)


def protein_areas(structure: Structure) -> np.ndarray:
    """Area of each atom of the protein alone; ligands, left out as in NACCESS, get 0."""
    protein, areas = structure.residue >= 0, np.zeros(len(structure.xyz))
    areas[protein] = atom_areas(structure.xyz[protein], radii(structure)[protein])
    return areas


def residue_areas(structure: Structure, areas: np.ndarray) -> np.ndarray:
    """The atoms' `areas`, summed for each residue."""
    return np.bincount(structure.residue + 1, areas)[1:]


def relative_areas(structure: Structure, areas: np.ndarray) -> np.ndarray:
    """Each residue's area, as a share of its area in an extended chain."""
    return residue_areas(structure, areas) / EXTENDED_AREA[structure.letter]


def burial(structure: Structure, areas: np.ndarray) -> np.ndarray:
    """Each residue's index into `BURIAL`."""
    return np.digitize(relative_areas(structure, areas), BURIAL_LIMITS)


def depth(structure: Structure, areas: np.ndarray) -> np.ndarray:
    """Distance in Å from C-alpha to the nearest atom with any accessible area."""
    return cKDTree(structure.xyz[areas > 0]).query(structure.ca)[0]


def _upright(xyz: np.ndarray) -> np.ndarray:
    """Coordinates on axes set by the outermost atoms, so the dots turn with the molecule."""
    centred = xyz - xyz.mean(0)
    first = unit(centred[np.argmax(dot(centred, centred))])
    across = centred - np.outer(centred @ first, first)
    second = unit(across[np.argmax(dot(across, across))])
    axes = np.stack([first, second, np.cross(first, second)], 1)
    return centred @ axes if np.linalg.det(axes) > 0.999 else centred


def _hidden_dots(xyz: np.ndarray, reach: np.ndarray) -> np.ndarray:
    pairs = cKDTree(xyz, balanced_tree=False).query_pairs(2 * reach.max(), output_type="ndarray")
    i, j = pairs.T
    step = xyz.take(j, 0) - xyz.take(i, 0)
    distance, own, other = norm(step) + np.float32(1e-6), reach.take(i), reach.take(j)
    x, y, z = step.T
    size = np.abs(x) + np.abs(y) + np.abs(z) + np.float32(1e-6)
    u, v = (((axis / size + 1) * (_GRID / 2 - 1e-3)).astype(np.int32) for axis in (x, y))
    direction = (u * _GRID + v) * 2 + (z > 0)

    masks, keys = _masks(), []
    for atom, towards, a, b in (
        (i, direction, own, other),
        (j, len(masks) - 1 - direction, other, own),
    ):
        cosine = (distance**2 + a**2 - b**2) / (2 * distance * a)
        level = np.clip((1 - cosine) * (_LEVELS / 2) + 0.5, 0, _LEVELS).astype(np.int32)
        keys.append((atom.astype(np.int64) << 32 | towards * (_LEVELS + 1) + level)[level > 0])
    # An empty mask for every atom, so that each has a run in the sorted keys.
    key = np.sort(np.concatenate([*keys, np.arange(len(xyz), dtype=np.int64) << 32]))
    starts = np.searchsorted(key, np.arange(len(xyz), dtype=np.int64) << 32)
    covers = masks.reshape(-1, masks.shape[2]).take(key & 0xFFFFFFFF, 0)
    return np.unpackbits(np.bitwise_or.reduceat(covers, starts).view(np.uint8), 1).sum(1)


@cache
def _masks() -> np.ndarray:
    """The dots inside a cap, by its direction on an octahedron and by its height."""
    turn, z = np.arange(_DOTS) * np.pi * (3 - np.sqrt(5)), np.linspace(-1, 1, 2 * _DOTS + 1)[1::2]
    dots = np.c_[np.sqrt(1 - z**2) * np.cos(turn), np.sqrt(1 - z**2) * np.sin(turn), z]
    cells = np.linspace(-1, 1, 2 * _GRID + 1)[1::2]
    x, y, side = (grid.ravel() for grid in np.meshgrid(cells, cells, [-1, 1], indexing="ij"))
    directions = unit(np.c_[x, y, side * np.maximum(1 - abs(x) - abs(y), 0.25 / _GRID)])
    first_level = np.ceil((1 - directions @ dots.T) * (_LEVELS / 2)).astype(np.uint8)
    inside = [np.packbits(first_level <= level, 1) for level in range(_LEVELS + 1)]
    return np.stack(inside, 1).view(np.uint64)
