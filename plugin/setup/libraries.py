"""The table of libraries that may be installed. Nothing that is not in it ever is."""

from __future__ import annotations

from collections.abc import Collection
from importlib.util import find_spec
from typing import NamedTuple

from flexcore.errors import FlexError


class Library(NamedTuple):
    """A row of the table.

    Attributes
    ----------
    module, requirement : its name for `import`, and for pip
    purpose : what needs it
    extra : the word that asks for it, if it is not installed by default
    conda, debian : its package there, if it has one
    """

    module: str
    requirement: str
    purpose: str
    extra: str = ""
    conda: str = ""
    debian: str = ""


LIBRARIES = (
    Library("scipy", "scipy>=1.10", "every command", conda="scipy", debian="python3-scipy"),
    Library(
        "matplotlib",
        "matplotlib>=3.6",
        "plots, figures and the panel",
        conda="matplotlib-base",
        debian="python3-matplotlib",
    ),
    Library("pynmrstar", "pynmrstar>=3.3", "NMR-STAR files"),
    Library("openpyxl", "openpyxl", "Excel files", conda="openpyxl", debian="python3-openpyxl"),
    Library("makeshift", "makeshift-nmr", "S² from chemical shifts", extra="shifts"),
    Library("pandas", "pandas", "S² from chemical shifts", extra="shifts", conda="pandas"),
    Library("PIL", "pillow", "GIF movies", extra="movie", conda="pillow", debian="python3-pil"),
    Library("imageio_ffmpeg", "imageio-ffmpeg", "MP4 movies", extra="movie"),
    Library("torch", "torch", "model=esm; up to several GB", extra="esm", conda="pytorch"),
    Library("transformers", "transformers", "model=esm", extra="esm", conda="transformers"),
)
EXTRAS = tuple(dict.fromkeys(library.extra for library in LIBRARIES if library.extra))


def library_of(module: str) -> Library | None:
    """The row of a top-level module."""
    return next((library for library in LIBRARIES if library.module == module), None)


def is_installed(module: str) -> bool:
    """Whether a top-level module can be found, without importing it."""
    try:
        return find_spec(module) is not None
    except ImportError:  # from an import hook that bars it
        return False


def missing(extras: Collection[str] = ()) -> list[Library]:
    """The default libraries, and those of some extras, that this PyMOL lacks."""
    for extra in extras:
        if extra not in ("", *EXTRAS):
            raise FlexError(f"unknown extra {extra!r}; choose from {', '.join(EXTRAS)}")
    wanted = [library for library in LIBRARIES if library.extra in ("", *extras)]
    return [library for library in wanted if not is_installed(library.module)]


def names(libraries: Collection[Library]) -> str:
    """Libraries as a list in a sentence."""
    return ", ".join(library.module for library in libraries)
