"""Modes as an NMD file, which ProDy and VMD's Normal Mode Wizard read."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable

import numpy as np

from ..analysis.modes import Modes
from ..files import replacing


def save_nmd(path: str | os.PathLike[str], modes: Modes) -> None:
    """Write the C-alphas and all the modes. A mode's scale is the root of its share."""
    ids = modes.ids
    lines = [
        f"name {_words([ids.object[0]])}",
        f"atomnames {_words(['CA'] * len(ids.resn))}",
        f"resnames {_words(ids.resn)}",
        f"resids {_words(map(str, ids.numbers()))}",
        f"chainids {_words(ids.chain)}",
        f"segnames {_words(ids.segi)}",
        f"coordinates {_numbers(modes.xyz, '.3f')}",
    ]
    for number, (share, vector) in enumerate(zip(modes.shares, modes.vectors), 1):
        lines.append(f"mode {number} {np.sqrt(share):.6g} {_numbers(vector, '.5g')}")
    with replacing(path) as temporary:
        temporary.write_text("\n".join(lines) + "\n", encoding="ascii")


def _words(labels: Iterable[str]) -> str:
    """One plain word each, as the format splits at spaces and VMD reads it as Tcl."""
    return " ".join(re.sub(r"[^\w+-]", "_", label, flags=re.ASCII) or "_" for label in labels)


def _numbers(values: np.ndarray, style: str) -> str:
    return " ".join(format(value, style) for value in values.ravel().tolist())
