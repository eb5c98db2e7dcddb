"""Scores as Markdown tables."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np


def interval(values: Sequence[float] | np.ndarray) -> str:
    """The mean, with its 95 % bootstrap interval."""
    draws = np.random.default_rng(0).choice(values, (5000, len(values))).mean(1)
    low, high = np.percentile(draws, [2.5, 97.5])
    return f"{np.mean(values):.3f} ({low:.3f} to {high:.3f})"


def heading(*titles: str) -> None:
    """Start a table."""
    print()
    line(*titles)
    print("|---" * len(titles) + "|")


def line(*cells: object) -> None:
    """Print a row, with three decimals for floats."""
    texts = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(texts)} |", flush=True)
