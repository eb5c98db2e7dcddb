"""Where the libraries are kept: a folder of the user's, with a part for each PyMOL."""

from __future__ import annotations

import importlib
import os
import site
import sys
import zlib
from pathlib import Path


def packages_folder() -> Path:
    """This PyMOL's folder. What is in it was chosen to fit this Python and its numpy."""
    root = os.environ.get("PYMOL_FLEX_PACKAGES") or "~/.pymol/flex-packages"
    installation = zlib.crc32(os.fsencode(os.path.realpath(sys.prefix)))
    name = f"{sys.implementation.cache_tag}-{installation:08x}"
    return Path(os.path.abspath(os.path.expanduser(root)), name)


def activate() -> None:
    """Make the installed libraries importable. They come last, so that PyMOL's own are preferred.

    Each installation is a subfolder, which is hidden until it is whole.
    """
    for installed in sorted(packages_folder().glob("[!.]*")):
        site.addsitedir(str(installed))
    importlib.invalidate_caches()
