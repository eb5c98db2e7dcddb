"""The contact sums of Trott, Siggers, Rost and Palmer (2008), in linear time."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from scipy.special import expit

from ..structure import CA, C, N, O, Structure
from ..structure.groups import group_mean
from ..structure.vectors import norm
from .neighbourhoods import blocks, distance_forms, lifted

Kernel = Callable[[np.ndarray], np.ndarray]
NEAR = 15.0  # Å; past this, the exponential sees a residue as one point
DECAY_LENGTHS = 14  # where the exponential is dropped


def contact_sum(
    structure: Structure, kernel: str, site: str, length: float, atoms: str = ""
) -> np.ndarray:
    """Sum of a function of distance over heavy atoms, ligands included, for each residue.

    Parameters
    ----------
    kernel : "exp" for exp(-r / length), "sigm" for sigm(length - r), "hard" for r <= length
    site : "H", "N", "O" or "C" (C-alpha), from which distances are measured
    length : in Å
    atoms : "" leaves out the residues of the site's peptide bond (for C, its own residue);
        "bb" does too, and counts only N, CA and C; "all" leaves out nothing
    """
    backbone = structure.backbone
    points = {"H": structure.amide_hydrogen, "N": backbone[:, N], "O": backbone[:, O]}
    centres = points.get(site, structure.ca)
    xyz, residue = structure.xyz, structure.residue
    if atoms == "bb":
        rows = structure.backbone_atoms[:, [N, CA, C]]
        xyz, residue = xyz[rows[rows >= 0]], residue[rows[rows >= 0]]

    function: Kernel
    if kernel == "exp":
        total, function = exponential_sum(centres, xyz, residue, length)
    else:
        soft = kernel == "sigm"
        function = (lambda r: expit(length - r)) if soft else (lambda r: r <= length)
        total = _sum(centres, xyz, np.ones(len(xyz)), function, length + (16 if soft else 0.01))

    if atoms != "all":
        own = np.flatnonzero(residue >= 0)
        partner = structure.preceding if site == "O" else structure.following
        for row in [residue[own]] + ([] if site == "C" else [partner[residue[own]]]):
            distance = norm(xyz.take(own, 0) - centres.take(row, 0)).astype(np.float32)
            total -= np.bincount(row + 1, function(distance), len(total) + 1)[1:]
    return np.maximum(total, 0)


def exponential_sum(
    centres: np.ndarray, xyz: np.ndarray, residue: np.ndarray, length: float
) -> tuple[np.ndarray, Kernel]:
    """The sum of exp(-r / length), split into a peak over atoms and a flat-topped far field.

    Both parts are continuous and use no grid, so the sum does not depend on orientation.
    """
    reach = DECAY_LENGTHS * length
    near = reach if reach < 1.2 * NEAR else NEAR

    def part(start: float, end: float) -> Kernel:
        def function(r: np.ndarray) -> np.ndarray:
            values = np.clip(r, start, end)
            values *= -1 / length
            np.exp(values, out=values)
            values -= np.exp(np.float32(end) * np.float32(-1 / length))
            return values

        return function

    total = _sum(centres, xyz, np.ones(len(xyz)), part(0, near), near)
    if near < reach:
        group = np.where(residue >= 0, residue, len(centres) + np.cumsum(residue < 0) - 1)
        middles = group_mean(group, xyz, np.ones(len(xyz)))
        total += _sum(centres, middles, np.bincount(group), part(near, reach), reach)
    return total, part(0, reach)


def _sum(
    centres: np.ndarray, sources: np.ndarray, weight: np.ndarray, function: Kernel, reach: float
) -> np.ndarray:
    forms, others = distance_forms(centres - centres[0]), lifted(sources - centres[0])
    forms[:, 3] += 1e-9 + 1e-14 * forms[:, 3]  # keeps a rounded zero from going negative
    weight, total = weight.astype(np.float32), np.empty(len(centres))
    for rows, near in blocks(centres, sources, reach):
        squared = (forms[rows] @ others.take(near, 0).T).astype(np.float32)
        total[rows] = function(np.sqrt(squared, out=squared)) @ weight.take(near)
    return total
