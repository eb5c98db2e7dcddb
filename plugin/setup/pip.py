"""pip, run so that it can change nothing of PyMOL's.

A dry run finds what must be added to the packages that PyMOL has, each held at its version.
Exactly those are then put in a folder. `--target` alone would bring a second numpy.
"""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
from collections.abc import Callable
from importlib import metadata
from pathlib import Path

from flexcore.errors import FlexError

_DRY_RUNS_SINCE = (22, 2)
_RELEASE = re.compile(r"\d+(\.\d+)*((a|b|rc)\d+)?(\.post\d+)?(\.dev\d+)?(\+[a-z0-9.]+)?")
_NEWS = ("Downloading", "Building", "Installing")
_NO_NETWORK = re.compile(r"Retrying \(|ConnectionError|ProxyError|SSLError|[Tt]imed out")


class PipError(FlexError):
    """pip did not do its work. `is_offline` if that was for want of a network."""

    def __init__(self, message: str, is_offline: bool = False) -> None:
        super().__init__(message)
        self.is_offline = is_offline


def python() -> str:
    """PyMOL's interpreter, which a launcher such as PyMOLWin.exe is not."""
    if Path(sys.executable).name.lower().startswith("python"):
        return sys.executable
    return str(Path(sys.prefix, "python.exe" if os.name == "nt" else "bin/python3"))


class Pip:
    """Runs pip, one call at a time.

    Parameters
    ----------
    scratch : an empty folder for its own files
    wheels : a folder to install from in place of the index, or ""
    tell : is called with each of pip's lines of progress
    """

    def __init__(self, scratch: Path, wheels: str, tell: Callable[[str], None]) -> None:
        self._scratch, self._tell = scratch, tell
        self._source = ["--no-index", "--find-links", wheels] if wheels else []
        self._newer_pip = scratch / "pip"
        self._process: subprocess.Popen[str] | None = None
        self._is_stopped = False

    def install(self, requirement: str, target: Path) -> None:
        """Put a requirement in a new folder, with those of its dependencies that PyMOL lacks."""
        if _pip_version() < _DRY_RUNS_SINCE and not self._newer_pip.exists():
            self._run("--target", self._newer_pip, "pip>=22.2")
        held, report = self._scratch / "held.txt", self._scratch / "report.json"
        held.write_text("".join(f"{name}=={v}\n" for name, v in _versions().items()), "utf-8")
        self._run("--dry-run", "--report", report, "--constraint", held, requirement)
        added = [item["metadata"] for item in json.loads(report.read_bytes())["install"]]
        if not added:
            raise PipError(f"pip finds {requirement} installed, but its files are not there")
        exact = [f"{about['name']}=={about['version']}" for about in added]
        self._run("--no-deps", "--no-compile", "--target", target, *exact)

    def stop(self) -> None:
        """End the call under way and refuse later ones; from any thread."""
        self._is_stopped = True
        if self._process:
            self._process.terminate()

    def _run(self, *arguments: str | Path) -> None:
        command = [python(), "-m", "pip", "install", "--no-user", "--no-input", "--retries=1"]
        # Without a wheel, these would compile for an hour and then most likely fail.
        command += ["--prefer-binary", "--only-binary=numpy,scipy,matplotlib,torch", *self._source]
        paths = [str(self._newer_pip), *filter(os.path.isabs, sys.path)]
        variables = {"PYTHONPATH": os.pathsep.join(paths), "PYTHONIOENCODING": "utf-8"}
        lines = []
        with subprocess.Popen(
            [*command, "--disable-pip-version-check", *map(str, arguments)],
            cwd=self._scratch,
            env={**os.environ, **variables},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        ) as self._process:
            if self._is_stopped:
                self.stop()
            for line in map(str.strip, self._process.stdout or ()):
                lines.append(line)
                if line.startswith(_NEWS):
                    self._tell(line)
        if self._process.returncode:
            raise _failure(lines)


def _failure(lines: list[str]) -> PipError:
    if any(map(_NO_NETWORK.search, lines)):
        return PipError("pip cannot reach its index", is_offline=True)
    errors = [line for line in lines if line.lower().startswith("error")] or lines[-1:]
    return PipError(f"pip says: {' '.join(errors)[-400:]}")


def _pip_version() -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", metadata.version("pip"))[:2]))


def _versions() -> dict[str, str]:
    """The packages that can be imported here, but for any whose version pip would not accept."""
    versions: dict[str, str] = {}
    for distribution in metadata.distributions():
        about = distribution.metadata
        if "Name" in about and "Version" in about:
            versions.setdefault(re.sub(r"[-_.]+", "-", about["Name"]).lower(), about["Version"])
    # Some of Debian's packages state 0.0.0, which would satisfy nothing.
    return {name: v for name, v in versions.items() if _RELEASE.fullmatch(v) and v != "0.0.0"}
