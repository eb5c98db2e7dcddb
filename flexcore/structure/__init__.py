"""Raw atoms to a clean `Structure`; states, crystals, chemistry and sequences."""

from .protein import CA, C, N, O, Structure

__all__ = ["CA", "C", "N", "O", "Structure"]
