"""What to tell a user whose PyMOL lacks a library, and what works where pip does not."""

from __future__ import annotations

import sys
import sysconfig
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from flexcore.errors import MissingPackages, terminal_line

from .folder import packages_folder
from .libraries import LIBRARIES, Library, is_installed, library_of, names
from .pip import python


def hint(error: MissingPackages) -> str:
    """What is lacking. If it can be installed, the last line does that at PyMOL's prompt."""
    library, needs = library_of(error.module), f"{error.purpose} needs {error.module}"
    if not is_installed(error.module):
        if library is None:
            return str(error)
        line = f"flex_setup {library.extra}".strip()
        return f"{needs}. To install what is missing, in a folder of your own, enter:\n{line}"
    cause = f"{needs}, which cannot be imported: {error.__cause__}"
    spec = find_spec(error.module)
    if spec and spec.origin and packages_folder() in Path(spec.origin).parents:
        return f"{cause}. Delete {packages_folder()}, start PyMOL again and enter:\nflex_setup"
    return f"{cause}. Reinstall it with the tool that installed it"


def without_pip(lacking: Sequence[Library]) -> str:
    """The ways on for a PyMOL that has no pip."""
    get_pip = terminal_line([python(), "-m", "ensurepip"])
    with_pip = [Library("pip", "pip", "", conda="pip", debian="python3-pip"), *lacking]
    command = _system_command(with_pip) or get_pip
    return f"Run this in a terminal, then start PyMOL again and enter flex_setup:\n{command}"


def without_index(lacking: Sequence[Library]) -> str:
    """The ways on where pip cannot get the libraries."""
    version = "{}.{}".format(*sys.version_info)
    download = ["pip", "download", "--dest", "wheels", "--only-binary=:all:"]
    download += ["--python-version", version, *(library.requirement for library in lacking)]
    download += [f"numpy=={_numpy_version()}.*", "pip"]  # the others must fit this numpy
    lines = [
        f"Without a network, run this on a connected {sysconfig.get_platform()} machine:",
        terminal_line(download),
        "Copy that folder here, and enter at PyMOL's prompt:",
        "flex_setup wheels=wheels",
    ]
    command = _system_command(lacking)
    if command:
        lines += ["Or run this in a terminal, and start PyMOL again:", command]
    return "\n".join(lines)


def meanwhile(lacking: Sequence[Library]) -> str:
    """What can be done without these libraries."""
    if LIBRARIES[0] in lacking:
        return f"No command runs without {names(LIBRARIES[:1])}."
    return f"Meanwhile all works but: {'; '.join(library.purpose for library in lacking)}."


def _numpy_version() -> str:
    import numpy

    return ".".join(numpy.__version__.split(".")[:2])


def _system_command(libraries: Sequence[Library]) -> str:
    """The command of the package manager that PyMOL came from, or "" if there is none for these."""
    if Path(sys.prefix, "conda-meta").is_dir():
        command = ["conda", "install", "-p", sys.prefix, "-c", "conda-forge"]
        packages = [library.conda for library in libraries if library.conda]
    elif sys.prefix == "/usr" and Path("/etc/debian_version").exists():
        command = ["sudo", "apt", "install"]
        packages = [library.debian for library in libraries if library.debian]
    else:
        return ""
    return terminal_line([*command, *packages]) if packages else ""
