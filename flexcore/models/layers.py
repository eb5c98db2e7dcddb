"""The pieces that the networks are made of, in numpy."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from ..features.graph import Blocks
from .weights import Weights

CHUNK = 128  # residues whose messages fit in a core's cache

# Once glibc has freed a block this large, it keeps the networks' working memory between layers
# and calls. Fetching it anew from the system takes a tenth of a small protein's time.
np.empty(2**24, np.uint8)


def joined(blocks: Blocks, order: Iterable[str]) -> np.ndarray:
    """Named inputs side by side, in the `order` that was saved with the weights."""
    return np.concatenate([blocks[name] for name in order], 1, dtype=np.float32)


def chunks(count: int, size: int = CHUNK) -> list[slice]:
    """Slices that cover `count` rows, `size` at a time."""
    return [slice(start, start + size) for start in range(0, count, size)]


def linear(weights: Weights, name: str, x: np.ndarray) -> np.ndarray:
    """The layer `name`, from shape (rows, inputs) to (rows, outputs)."""
    out = x @ weights[f"{name}.weight"]
    if f"{name}.bias" in weights:
        out += weights[f"{name}.bias"]
    return out


def relu(x: np.ndarray) -> np.ndarray:
    """In place. numpy is faster against a row of zeros than against a scalar."""
    return np.maximum(x, np.zeros(x.shape[-1], x.dtype), out=x)


def rms_norm(x: np.ndarray) -> np.ndarray:
    """Each row at a root mean square of 1."""
    return x / np.sqrt(np.einsum("ij,ij->i", x, x) / np.float32(x.shape[1]) + 1e-5)[:, None]


def layer_names(weights: Weights, prefix: str) -> list[str]:
    """The names PREFIX.0, PREFIX.1 and so on that the weights have, in order."""
    numbers = {int(key.split(".")[1]) for key in weights if key.startswith(f"{prefix}.")}
    return [f"{prefix}.{number}" for number in sorted(numbers)]
