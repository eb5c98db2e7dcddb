"""Run the examples and the tutorial without a network, on copies of their entries.

The copies come from a data folder like that of training: xray/ unpacked, s2/, solution/ and
programs/. They are put where `fetch` looks before it downloads anything.
"""

from __future__ import annotations

import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import gemmi

EXAMPLES = Path(__file__).resolve().parent
DOCS = EXAMPLES.parent / "docs"

_ENTRIES = {
    "1a3c": "xray/test/1a3c.cif.gz",
    "1rcf": "xray/test/1rcf.cif.gz",
    "1d3z": "s2/structures/1d3z.pdb.gz",
    "2jwt": "s2/structures/2jwt.pdb.gz",
    "2rn2": "s2/structures/2rn2.pdb.gz",
    "3hhr": "s2/structures/3hhr.pdb.gz",
}
_ARCHIVE = "solution/relaxation/structures.tar.xz"
_ARCHIVED_ENTRIES = {
    "1ake": "1ake_A_f706.pdb",
    "1jkn": "scop_d1jkna_.pdb",
    "4ake": "4ake_A_6096.pdb",
}
_DOWNLOADS = {
    "AF-P09429-F1.pdb": "solution/alphafold/examples/AF-P09429-F1.pdb",
    "bmr6470_3.str": "s2/raw/bmr6470_3.str",
    "noe.out": "programs/relax_noe.out",
}
# With no address left to try, an entry that has no copy fails instead of being downloaded.
_NO_ADDRESSES = "/from pymol.importing import hostPaths as _p; _p.update(dict.fromkeys(_p, []))"


def copy_inputs(data: Path, folder: Path) -> None:
    """Put every entry and download that a script names into `folder`."""
    entries = {code: gemmi.read_structure(str(data / path)) for code, path in _ENTRIES.items()}
    with tarfile.open(data / _ARCHIVE) as archive:
        texts = {
            Path(m.name).name: file.read() for m in archive if (file := archive.extractfile(m))
        }
    for code, name in _ARCHIVED_ENTRIES.items():
        entries[code] = gemmi.read_pdb_string(texts[name])
    for code, entry in entries.items():
        entry.setup_entities()
        entry.assign_label_seq_id(force=True)
        entry.make_mmcif_document().write_file(str(folder / f"{code}.cif"))
    for name, path in _DOWNLOADS.items():
        shutil.copyfile(data / path, folder / name)


def tutorial_blocks(language: str) -> list[str]:
    """The tutorial's fenced blocks: `pml` for what to type, `text` for what PyMOL prints."""
    page = (DOCS / "tutorial.md").read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", page, re.MULTILINE | re.DOTALL)


def scripts() -> dict[str, str]:
    """The text of each example by its name, and the tutorial's commands as "tutorial"."""
    found = {path.stem: path.read_text(encoding="utf-8") for path in sorted(EXAMPLES.glob("*.pml"))}
    return {**found, "tutorial": "import pymol_flex\n" + "".join(tutorial_blocks("pml"))}


def run(script: str, folder: Path) -> str:
    """Run a script's text in a new PyMOL in `folder`, and return what it printed.

    Raises
    ------
    RuntimeError
        If a command fails.
    """
    (folder / "script.pml").write_text(script, encoding="utf-8")
    done = subprocess.run(
        [sys.executable, "-m", "pymol", "-cqky", "-d", _NO_ADDRESSES, "script.pml"],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    if done.returncode or "Error" in done.stdout:  # a failed fetch only prints
        raise RuntimeError(done.stdout)
    return done.stdout
