"""Models of methyl-axis order parameters."""

from ...profiles.quantities import S2_AXIS
from ..model import Model
from . import contact, network

MODELS = (
    Model(
        S2_AXIS,
        "network",
        "graph network with the per-atom head, contacts and rotamers",
        network.predict,
        options=("plddt",),
        per_atom=True,
    ),
    Model(S2_AXIS, "contact", "Ming and Brüschweiler's formula", contact.predict, per_atom=True),
)
