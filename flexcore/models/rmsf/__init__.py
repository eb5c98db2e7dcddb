"""Models of root-mean-square fluctuation."""

from ..model import Model

MODELS: tuple[Model, ...] = ()
