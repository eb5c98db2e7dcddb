"""How the menus and the panel name a model, and the command that runs it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..commands.registry import COMMANDS

if TYPE_CHECKING:
    from flexcore.models.model import Model


def _is_atom_variant(model: Model) -> bool:
    return model.per_atom and model.quantity.site == "residue"


def model_label(model: Model) -> str:
    """Its name, told apart from the model of that name for residues."""
    return f"{model.name}, every atom" if _is_atom_variant(model) else model.name


def prediction_command(model: Model, is_default: bool) -> tuple[str, dict[str, Any]]:
    """The command's name, and its options after the selection."""
    word = model.quantity.word
    name = f"predict_{word}" if f"predict_{word}" in COMMANDS else "flex_predict"
    options: dict[str, Any] = {"quantity": word} if name == "flex_predict" else {}
    if not is_default:
        options["model"] = model.name
    if _is_atom_variant(model):
        options["atoms"] = 1
    return name, options
