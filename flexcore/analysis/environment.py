"""Normalised B by environment: the structural analysis of the 2013 paper."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..errors import FlexError
from ..features import dssp, pockets, surface
from ..features.topology import residue_class
from ..models import weights
from ..structure import Structure
from ..structure.chemistry import CLASSES
from ..structure.detail import ATOMS
from ..structure.molecule import Molecule
from ..structure.stand_ins import at_level

GROUPS = {
    "burial": surface.BURIAL,
    "void": ("pocket", "cavity"),
    "secondary structure": ("helix", "sheet", "other"),
    "residue class": tuple(CLASSES),
}
NAMES = ("all", *(name for names in GROUPS.values() for name in names))
Z_EDGES = np.arange(-3, 6.1, 0.5)
DEPTH_EDGES = np.arange(0, 12.1, 0.5)
FEWEST_IN_BIN = 3


@dataclass(frozen=True)
class Analysis:
    """Sums of normalised B, which add up over proteins.

    Attributes
    ----------
    classes : count, sum and sum of squares for each of `NAMES`
    histograms : counts between `Z_EDGES` for each of `NAMES`
    depths : count, sum and sum of squares for depths up to each of `DEPTH_EDGES`
    """

    classes: np.ndarray
    histograms: np.ndarray
    depths: np.ndarray

    def __add__(self, other: Analysis) -> Analysis:
        return Analysis(
            self.classes + other.classes,
            self.histograms + other.histograms,
            self.depths + other.depths,
        )

    @property
    def counts(self) -> dict[str, int]:
        """The residues in each class."""
        return dict(zip(NAMES, self.classes[:, 0].astype(int).tolist()))

    @property
    def means(self) -> dict[str, float]:
        """Mean normalised B of each class; NaN for an empty one."""
        return dict(zip(NAMES, _mean_and_deviation(self.classes)[0].tolist()))

    def by_depth(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The upper limit, mean and standard deviation of each depth bin that is not too thin."""
        kept = self.depths[:, 0] >= max(FEWEST_IN_BIN, 2e-4 * self.depths[:, 0].sum())
        return (DEPTH_EDGES[kept], *_mean_and_deviation(self.depths[kept]))

    def depth_regression(self) -> tuple[float, float, float]:
        """Slope per Å, intercept and R² of the line through the bins' means, as in the paper."""
        depth, mean, _ = self.by_depth()
        if len(depth) < 3 or not np.ptp(mean):
            return np.nan, np.nan, np.nan
        slope, intercept = np.polyfit(depth, mean, 1)
        return slope, intercept, np.corrcoef(depth, mean)[0, 1] ** 2


def analyze(structure: Structure, z: np.ndarray, chosen: np.ndarray | None = None) -> Analysis:
    """Statistics of normalised B.

    Parameters
    ----------
    z : normalised B, shape (residues,)
    chosen : which residues count; by default all. Those without side chains never do.
    """
    structure.require_detail("atoms", "the analysis")
    is_whole = structure.residue_detail == ATOMS
    chosen = is_whole if chosen is None else chosen & is_whole
    if not chosen.any():
        raise FlexError("the analysis needs side-chain atoms; select a part that has them")
    if not is_whole.all():
        structure = at_level(structure, ATOMS)
    voids = pockets.find_pockets(structure)
    areas = surface.protein_areas(structure)
    member = np.array(
        [
            np.ones(len(z), bool),
            *(surface.burial(structure, areas) == np.arange(3)[:, None]),
            *(pockets.lined_volume(structure, voids, mouth) > 0 for mouth in (True, False)),
            *(dssp.three_state(structure) == np.arange(3)[:, None]),
            *(residue_class(structure) == np.arange(len(CLASSES))[:, None]),
        ]
    )
    chosen = chosen & np.isfinite(z)
    member, z = member[:, chosen], z[chosen]
    powers = z[:, None] ** np.arange(3)
    bins = np.searchsorted(DEPTH_EDGES, surface.depth(structure, areas)[chosen])
    inside = np.clip(z, Z_EDGES[0], Z_EDGES[-1])
    histograms = np.array([np.histogram(inside[rows], Z_EDGES)[0] for rows in member])
    return Analysis(
        member @ powers, histograms, (bins == np.arange(len(DEPTH_EDGES))[:, None]) @ powers
    )


def analyze_molecule(molecule: Molecule, z: np.ndarray, chosen: np.ndarray) -> Analysis:
    """`analyze` for a molecule's residues. In an assembly each counts once, among all copies."""
    counted = molecule.unfolded(chosen) & molecule.first_copy
    return analyze(molecule.joined.structure, molecule.unfolded(z), counted)


def corpus() -> Analysis:
    """The same statistics over the whole entries of the training set."""
    return Analysis(**weights.load("corpus"))


def _mean_and_deviation(sums: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    mean, square = sums[:, 1:].T / np.where(sums[:, 0] > 0, sums[:, 0], np.nan)
    return mean, np.sqrt(np.maximum(square - mean**2, 0))
