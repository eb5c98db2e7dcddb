"""Build the zip for PyMOL's Plugin Manager: one package, with flexcore and the icons inside."""

from __future__ import annotations

import sys
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

ROOT = Path(__file__).parent
PLACES = {
    "plugin": "pymol_flex",
    "icons": "pymol_flex/icons",
    "flexcore": "pymol_flex/bundled/flexcore",
}


def build(target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with ZipFile(target, "w", ZIP_DEFLATED) as archive:
        archive.write(ROOT / "LICENSE", "pymol_flex/LICENSE")
        for folder, place in PLACES.items():
            for path in sorted((ROOT / folder).rglob("*")):
                if path.suffix in (".py", ".npz", ".svg"):
                    archive.write(path, f"{place}/{path.relative_to(ROOT / folder).as_posix()}")


if __name__ == "__main__":
    build(Path(sys.argv[1]))
