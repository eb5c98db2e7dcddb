"""Models of methyl-axis order parameters."""

from ..model import Model

MODELS: tuple[Model, ...] = ()
