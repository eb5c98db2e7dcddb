"""flex_setup with real pip, on small wheels that are made here."""

import contextlib
import os
import re
import socket
import sys
import threading
from importlib import import_module
from pathlib import Path
from zipfile import ZipFile

import numpy
import pytest
from pymol import CmdException, cmd

from flexcore.errors import FlexError, require
from pymol_flex.setup import consent, folder, installation, libraries
from pymol_flex.setup.libraries import LIBRARIES, Library
from tests.support import ROOT

FIRST = Library("madeup_first", "madeup-first", "plots")
SECOND = Library("madeup_second", "madeup-second", "tables")
EXTRA = Library("madeup_extra", "madeup-extra", "a large model", extra="esm")


def wheel(where, name, version, *requirements):
    about = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
    about += "".join(f"Requires-Dist: {requirement}\n" for requirement in requirements)
    info = f"{name}-{version}.dist-info"
    with ZipFile(where / f"{name}-{version}-py3-none-any.whl", "w") as archive:
        archive.writestr(f"{name}.py", f"version = {version!r}\n")
        archive.writestr(f"{info}/METADATA", about)
        archive.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
        archive.writestr(f"{info}/RECORD", "")


@pytest.fixture(autouse=True)
def lacking(tmp_path, monkeypatch):
    """A PyMOL that lacks the made-up libraries, and whose pip has no index of its own."""
    monkeypatch.setenv("PYMOL_FLEX_PACKAGES", str(tmp_path / "my packages"))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.setattr(libraries, "LIBRARIES", (FIRST, SECOND, EXTRA))
    yield
    for name in [name for name in sys.modules if name.startswith("madeup_")]:
        del sys.modules[name]


def installed():
    return sorted(path.stem for path in folder.packages_folder().glob("*/*.py"))


def test_only_what_is_missing_is_installed_and_numpy_is_held(tmp_path, capsys):
    wheel(tmp_path, "madeup_first", "1.0", "numpy", "madeup_second")
    wheel(tmp_path, "madeup_first", "2.0", "numpy>=99")
    wheel(tmp_path, "madeup_second", "1.0")
    wheel(tmp_path, "madeup_extra", "1.0")
    wheel(tmp_path, "numpy", "99.0")
    own_path = sys.path.copy()
    cmd.flex_setup(wheels=str(tmp_path), quiet=0)
    assert "madeup_first, 1 of 2" in capsys.readouterr().out
    assert installed() == ["madeup_first", "madeup_second"]
    assert import_module("madeup_first").version == "1.0"
    assert sys.path[: len(own_path)] == own_path
    assert Path(numpy.__file__).exists()

    sys.path[:] = own_path  # as at a later start
    folder.activate()
    assert import_module("madeup_second").version == "1.0"


def test_a_library_that_cannot_be_had_does_not_hold_back_the_rest(tmp_path):
    wheel(tmp_path, "madeup_second", "1.0")
    with pytest.raises(CmdException, match="(?s)install madeup_first, as pip says.*but: plots\\."):
        cmd.flex_setup(wheels=str(tmp_path))
    assert installed() == ["madeup_second"]
    assert len(list(folder.packages_folder().iterdir())) == 1


def test_offline_it_says_what_works(monkeypatch):
    def hang_up():
        with server, contextlib.suppress(OSError):
            while True:
                server.accept()[0].close()

    server = socket.create_server(("127.0.0.1", 0))
    threading.Thread(target=hang_up, daemon=True).start()
    monkeypatch.delenv("PIP_NO_INDEX")
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.delenv("PIP_EXTRA_INDEX_URL", raising=False)
    monkeypatch.setenv("PIP_INDEX_URL", f"http://127.0.0.1:{server.getsockname()[1]}")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with pytest.raises(CmdException, match="(?s)cannot reach.*pip download.*\nflex_setup wheels="):
        cmd.flex_setup()
    server.shutdown(socket.SHUT_RDWR)
    assert not list(folder.packages_folder().iterdir())


def test_without_pip_it_names_the_systems_package_manager(monkeypatch, tmp_path):
    monkeypatch.setattr(installation, "is_installed", lambda name: False)
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    with pytest.raises(CmdException, match="(?s)has no pip.* -m ensurepip"):
        cmd.flex_setup()
    (tmp_path / "conda-meta").mkdir()
    with pytest.raises(CmdException, match="\nconda install -p .* -c conda-forge pip"):
        cmd.flex_setup()


def test_a_folder_that_cannot_be_made_is_named_with_the_remedy(tmp_path):
    (tmp_path / "my packages").write_text("a file")
    with pytest.raises(CmdException, match="cannot install in .*PYMOL_FLEX_PACKAGES"):
        cmd.flex_setup()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [({"extras": "numpy"}, "unknown extra"), ({"wheels": "no"}, "no folder")],
)
def test_bad_arguments_are_refused(arguments, cause):
    with pytest.raises(CmdException, match=cause):
        cmd.flex_setup(**arguments)


@pytest.mark.parametrize(("library", "line"), [(FIRST, "flex_setup"), (EXTRA, "flex_setup esm")])
def test_without_a_window_nothing_is_installed_and_the_hint_is_a_command(library, line):
    def read():
        try:
            require(library.module, "Reading")
        except FlexError as error:
            raise FlexError(f"file.str: {error}") from error

    with pytest.raises(FlexError, match=f"^Reading needs {library.module}.*\n{line}$"):
        consent.run_or_offer(read)
    assert not folder.packages_folder().exists()


def test_a_library_that_is_there_but_broken_is_not_called_missing():
    home = folder.packages_folder() / "1"
    home.mkdir(parents=True)
    (home / "madeup_first.py").write_text("raise ImportError('built for another numpy')")
    with pytest.raises(FlexError, match="(?s)built for another numpy. Delete .*\nflex_setup"):
        consent.run_or_offer(lambda: require("madeup_first", "Plotting"))


def test_the_table_has_what_the_plugin_can_require_as_the_project_states_it():
    sources = [*(ROOT / "plugin").rglob("*.py"), *(ROOT / "flexcore").rglob("*.py")]
    texts = [path.read_text("utf-8") for path in sources if path.parent.name != "cli"]
    required = set(re.findall(r'require\(\s*"(\w+)', "".join(texts)))
    only_for_files_or_there_already = {"gemmi", "pymol"}
    assert required - only_for_files_or_there_already <= {library.module for library in LIBRARIES}
    project, come_with_others = (ROOT / "pyproject.toml").read_text(), {"pandas", "pillow"}
    requirements = {library.requirement for library in LIBRARIES} - come_with_others
    assert all(f'"{requirement}"' in project for requirement in requirements)
