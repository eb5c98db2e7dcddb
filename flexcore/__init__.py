"""Protein flexibility from structure or sequence, without PyMOL.

The examples use il2.pdb and 1tii.pdb, which PyMOL ships in its folder data/demo.

Examples
--------
>>> import flexcore
>>> profile = flexcore.predict_s2("il2.pdb")
>>> flexcore.save_table("il2.csv", profile)
>>> profile.ids.resi[:3].tolist(), profile.values.shape, profile.uncertainty.shape
(['4', '5', '6'], (126,), (126,))
"""

from __future__ import annotations

from importlib import import_module
from typing import Any

from .errors import FlexError
from .version import __version__

# Imported on first use, so that PyMOL starts without waiting for scipy.
_FUNCTIONS = (
    *("predict", "predict_s2", "predict_b", "predict_rmsf", "modes"),
    *("predict_sequence", "predict_fasta", "feature", "analyze"),
)
_HOMES = {
    **dict.fromkeys(_FUNCTIONS, "api"),
    "Profile": "profiles.profile",
    "read_structure": "io.structures",
    "save_nmd": "io.nmd",
    "save_table": "io.saving",
}
__all__ = ["FlexError", "__version__", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
