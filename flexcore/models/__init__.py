"""The table of models. Commands, menus, completion and the command-line tool all read it."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..bfactors import normalised_prediction
from ..errors import FlexError
from ..molecule import Molecule
from ..structure import Structure
from . import language_model, network_b, network_s2, paper_s2, sequence_network, svr, weights
from .estimate import Estimate, Options


class Model(NamedTuple):
    """A predictor with either `from_molecule` or `from_sequence`."""

    quantity: str
    name: str
    summary: str
    from_molecule: Callable[[Molecule, Options], Estimate] | None = None
    from_sequence: Callable[[str, Options], Estimate] | None = None
    reads_crystal: bool = False


def _each_state(
    function: Callable[[Structure], np.ndarray],
) -> Callable[[Molecule, Options], Estimate]:
    def run(molecule: Molecule, options: Options) -> Estimate:
        if molecule.structure.detail != "atoms":
            raise FlexError(
                f"this model needs backbone and side-chain atoms, but here is only a C-alpha "
                f"trace or a bare backbone; the default model, {model_names('s2')[0]}, reads those"
            )
        mean, spread = molecule.average(function)
        return Estimate(mean, None, spread)

    return run


def _as_z(raw: np.ndarray, half_width: np.ndarray | None = None) -> Estimate:
    return Estimate(normalised_prediction(raw, np.zeros(len(raw), np.intp)), half_width)


def _convolved(name: str, sequence: str, embedding: np.ndarray | None = None) -> Estimate:
    raw, half_width = sequence_network.run_all(weights.load(name), sequence, embedding).T
    return _as_z(raw, half_width * weights.load(name)["stretch"])


# The first of each quantity is its default.
MODELS = (
    Model("s2", "network", "graph network, transferred from B-factors", network_s2.predict),
    Model("s2", "perceptron", "six features, Trott et al. 2008", _each_state(paper_s2.perceptron)),
    Model("s2", "contact", "Zhang and Brüschweiler's formula", _each_state(paper_s2.contact_model)),
    Model("b", "network", "graph network on the structure", network_b.predict, reads_crystal=True),
    Model(
        "b",
        "sequence",
        "convolutional network on the sequence",
        from_sequence=lambda sequence, _: _convolved("sequence", sequence),
    ),
    Model(
        "b",
        "esm",
        "head on the ESM-2 language model",
        from_sequence=lambda s, options: _convolved(
            "esm", s, language_model.embed(s, options.weights)
        ),
    ),
    Model(
        "b",
        "svr",
        "support vector regression on the sequence, 2013",
        from_sequence=lambda sequence, _: _as_z(svr.predict(sequence)),
    ),
)


def model_names(quantity: str) -> list[str]:
    return [model.name for model in MODELS if model.quantity == quantity]


def find_model(quantity: str, name: str = "") -> Model:
    """A model of "s2" or "b" by name; without a name, the default."""
    if not model_names(quantity):
        raise FlexError(f"unknown quantity {quantity!r}; choose s2 or b")
    for model in MODELS:
        if model.quantity == quantity and name.strip().lower() in (model.name, "", "default"):
            return model
    raise FlexError(f"unknown model {name!r}; choose from {', '.join(model_names(quantity))}")
