"""Models of backbone N-H order parameters."""

from ...profiles.quantities import S2
from ..model import Model
from . import network, paper

MODELS = (
    Model(
        S2,
        "network",
        "graph network, trained on B-factors and solution NMR",
        network.predict,
        options=("plddt",),
        cutoff=network.CUTOFF,
    ),
    Model(S2, "perceptron", "six features, Trott et al. 2008", paper.predict_perceptron),
    Model(S2, "contact", "Zhang and Brüschweiler's formula", paper.predict_contact),
)
