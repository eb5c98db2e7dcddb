"""Models of backbone N-H order parameters."""

from ...profiles.quantities import S2
from ..model import Model
from . import network, paper

MODELS = (
    Model(S2, "network", "graph network, transferred from B-factors", network.predict),
    Model(S2, "perceptron", "six features, Trott et al. 2008", paper.predict_perceptron),
    Model(S2, "contact", "Zhang and Brüschweiler's formula", paper.predict_contact),
)
