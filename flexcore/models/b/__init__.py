"""Models of normalised B."""

from ...profiles.quantities import B_NORM
from ..model import Model
from . import atoms, convolutional, network, svr

MODELS = (
    Model(
        B_NORM,
        "network",
        "graph network on the structure",
        network.predict,
        options=("crystal", "scale"),
    ),
    Model(
        B_NORM,
        "network",
        "graph network on the structure, with a head for every heavy atom",
        atoms.predict,
        options=("crystal", "scale"),
        per_atom=True,
    ),
    Model(
        B_NORM,
        "sequence",
        "convolutional network on the sequence",
        from_sequence=convolutional.predict_from_letters,
        options=("scale",),
    ),
    Model(
        B_NORM,
        "esm",
        "head on the ESM-2 language model",
        from_sequence=convolutional.predict_from_language_model,
        options=("scale", "weights"),
    ),
    Model(
        B_NORM,
        "svr",
        "support vector regression on the sequence, 2013",
        from_sequence=svr.predict,
        options=("scale",),
    ),
)
