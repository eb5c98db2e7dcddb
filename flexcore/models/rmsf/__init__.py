"""Models of root-mean-square fluctuation."""

from ...profiles.quantities import RMSF
from ..model import Model
from . import network, textbook

MODELS = (
    Model(
        RMSF,
        "network",
        "elastic network with a learnt local term",
        network.predict,
        options=("plddt",),
    ),
    Model(RMSF, "gnm", "Gaussian network model, 10 Å", textbook.predict_gnm),
    Model(RMSF, "anm", "anisotropic network model, 15 Å", textbook.predict_anm),
)
