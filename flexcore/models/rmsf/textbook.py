"""The Gaussian and anisotropic network models, with all their modes, scaled to Å."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ...dynamics.covariance import fluctuations, notes_on
from ...dynamics.network import Network, anisotropic_network, gaussian_network
from ...structure import Structure
from ...structure.molecule import Molecule
from ...wording import counted
from .. import weights
from ..model import Estimate, Options
from .network import CEILING

NETWORKS: dict[str, Callable[[Structure], Network]] = {
    "gnm": gaussian_network,
    "anm": anisotropic_network,
}


def predict_gnm(molecule: Molecule, options: Options) -> Estimate:
    """RMSF in Å by the Gaussian network model, averaged over states."""
    return _predict("gnm", molecule)


def predict_anm(molecule: Molecule, options: Options) -> Estimate:
    """RMSF in Å by the anisotropic network model, averaged over states."""
    return _predict("anm", molecule)


def _predict(name: str, molecule: Molecule) -> Estimate:
    scale, notes = weights.load("rmsf")[f"{name}_scale"], []

    def one_state(structure: Structure) -> np.ndarray:
        network = NETWORKS[name](structure)
        rmsf = scale * fluctuations(network)
        if structure is molecule.structure:
            notes.extend(notes_on(network, network.fold))
            if rmsf.max() > CEILING:
                free = counted(np.count_nonzero(rmsf > CEILING), "residue")
                notes.append(
                    f"this network leaves {free} all but free, cut here to {CEILING:.0f} Å; "
                    "the default model handles that"
                )
        return np.minimum(rmsf, CEILING)

    mean, spread = molecule.average(one_state)
    return Estimate(mean, spread=spread, notes=tuple(notes))
