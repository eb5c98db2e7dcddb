"""The shipped weights."""

from __future__ import annotations

from functools import cache
from pathlib import Path

import numpy as np

FOLDER = Path(__file__).parent
Weights = dict[str, np.ndarray]


@cache
def load(name: str) -> Weights:
    """The arrays of NAME.npz. Half precision is for storage only."""
    with np.load(FOLDER / f"{name}.npz", allow_pickle=False) as file:
        return {k: v.astype(np.float32) if v.dtype == np.float16 else v for k, v in file.items()}
