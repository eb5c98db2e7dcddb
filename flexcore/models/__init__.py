"""The table of models. Commands, menus, completion, the panel and the shell all read it."""

from __future__ import annotations

from ..errors import FlexError
from ..profiles.quantities import QUANTITIES, Quantity
from . import b, methyl, rmsf, s2
from .model import Model

# The first of each quantity is its default.
MODELS: list[Model] = [*s2.MODELS, *b.MODELS, *methyl.MODELS, *rmsf.MODELS]


def predictable() -> dict[str, Quantity]:
    """The quantities that have models, by the word that users type for them."""
    return {model.quantity.word: model.quantity for model in MODELS}


def models_of(word: str) -> list[Model]:
    """The models of a quantity, named by its word or its key."""
    word = word.strip().lower()
    found = [model for model in MODELS if word in (model.quantity.word, model.quantity.key)]
    if not found:
        problem = "no model predicts" if word in QUANTITIES else "unknown quantity"
        raise FlexError(f"{problem} {word!r}; choose from {', '.join(predictable())}")
    return found


def model_names(word: str) -> list[str]:
    """The names of a quantity's models, the default first."""
    return list(dict.fromkeys(model.name for model in models_of(word)))


def find_model(word: str, name: str = "", atoms: bool = False) -> Model:
    """A quantity's model by name, or its default; with `atoms`, one whose rows are atoms."""
    name = name.strip().lower()
    named = [model for model in models_of(word) if name in (model.name, "", "default")]
    if not named:
        raise FlexError(f"unknown model {name!r}; choose from {', '.join(model_names(word))}")
    for model in named:
        if model.per_atom or not atoms:
            return model
    raise FlexError(f"model {named[0].name} of {named[0].quantity.name} gives no values for atoms")
