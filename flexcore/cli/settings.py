"""What a run was asked for: the model that it implies, and how outputs are named after it."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ..errors import FlexError
from ..files import split_name
from ..io import fasta
from ..models import MODELS, find_model, predictable
from ..models.model import Model, Options


def sites() -> dict[str, str]:
    """The groups, such as "methyl", at which something is predicted, each with its quantity."""
    return {q.site: word for word, q in predictable().items() if q.site != "residue"}


def is_fasta(path: Path) -> bool:
    """Whether a file is named as one of sequences."""
    return split_name(path)[1] in fasta.SUFFIXES


class Settings(NamedTuple):
    """The arguments that decide what is written. Empty text means that none was given."""

    quantity: str = ""
    model: str = ""
    site: str = ""
    atoms: bool = False
    by_chain: bool = False
    state: int = 0
    format: str = "csv"
    options: Options = Options()

    def model_for(self, source: Path) -> Model:
        """The model that was named, or else the table's first that can do what is asked."""
        able = [model for model in MODELS if self._quantity() in ("", model.quantity.word)]
        asked = {name for name, value in self.options._asdict().items() if value is True}
        wishes: list[Callable[[Model], bool]] = [
            lambda model: self.model in ("", model.name),
            lambda model: bool(model.from_sequence) or not is_fasta(source),
            lambda model: model.per_atom or not self.atoms,
            lambda model: asked <= set(model.options),
        ]
        # A wish that no model meets is refused later, by name.
        for wish in wishes:
            able = list(filter(wish, able)) or able
        return find_model(able[0].quantity.word, self.model or able[0].name, self.atoms)

    def _quantity(self) -> str:
        """The word for the quantity that was asked for, at the site that was asked for."""
        if not self.site:
            return self.quantity
        if self.quantity not in ("", *sites().values()):
            raise FlexError(f"--site is only for {', '.join(sites().values())}; leave it out")
        return sites()[self.site]

    def ending(self, source: Path) -> str:
        """What follows the input's name in the output's, as in .b.crystal.csv."""
        model = self.model_for(source)
        applies = {
            model.name: bool(self.model),
            "atoms": self.atoms,
            "crystal": self.options.crystal,
            "scaled": self.options.scale,
            "with-plddt": self.options.plddt is True,
            "no-plddt": self.options.plddt is False,
            "chain": self.by_chain,
            f"state{self.state}": self.state != 0,
        }
        words = [word for word in applies if applies[word]]
        return "." + ".".join([model.quantity.word, *words, self.format])
