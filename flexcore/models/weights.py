"""The shipped weights."""

from __future__ import annotations

from functools import cache
from pathlib import Path

import numpy as np

FOLDER = Path(__file__).parent.parent / "weights"
Weights = dict[str, np.ndarray]


@cache
def load(name: str) -> Weights:
    """The arrays of NAME.npz. Half precision is for storage only."""
    with np.load(FOLDER / f"{name}.npz", allow_pickle=False) as file:
        return {k: v.astype(np.float32) if v.dtype == np.float16 else v for k, v in file.items()}


def linear(weights: Weights, name: str, x: np.ndarray) -> np.ndarray:
    out = x @ weights[f"{name}.weight"]
    if f"{name}.bias" in weights:
        out += weights[f"{name}.bias"]
    return out


def relu(x: np.ndarray) -> np.ndarray:
    """In place. numpy is faster against a row of zeros than against a scalar."""
    return np.maximum(x, np.zeros(x.shape[-1], x.dtype), out=x)


def rms_norm(x: np.ndarray) -> np.ndarray:
    return x / np.sqrt(np.einsum("ij,ij->i", x, x) / np.float32(x.shape[1]) + 1e-5)[:, None]


def layer_names(weights: Weights, prefix: str) -> list[str]:
    numbers = {int(key.split(".")[1]) for key in weights if key.startswith(f"{prefix}.")}
    return [f"{prefix}.{number}" for number in sorted(numbers)]
