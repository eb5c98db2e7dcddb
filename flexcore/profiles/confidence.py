"""Telling a predicted model's confidence from measured B."""

from __future__ import annotations

import numpy as np
from scipy.spatial import cKDTree

from ..structure.molecule import Molecule


def plddt_of(molecule: Molecule) -> np.ndarray | None:
    """Each residue's pLDDT from 0 to 100, or None if the B column holds something else."""
    b, ca = molecule.b, molecule.structure.ca
    plddt = b * 100 if b.max() <= 1 else b
    if np.ptp(b) < 1e-3 or b.min() < 0 or b.max() > 100 or np.median(plddt) <= 35:
        return None
    sample = slice(None, None, len(b) // 2000 + 1)
    packing = cKDTree(ca).query_ball_point(ca[sample], 12, return_length=True)
    # Confidence is high in the core, where B is low.
    rises_inwards = np.cov(b[sample], packing)[0, 1] > 0.05 * b.std() * packing.std()
    return plddt if rises_inwards else None
