"""Remake the pictures of the README, the tutorial and the examples.

usage: python -m examples.pictures DATA [SCRIPT ...]
"""

from __future__ import annotations

import argparse
import tempfile
from pathlib import Path

from PIL import Image

from .offline import DOCS, copy_inputs, run, scripts

_OF_THE_README = "result_*.png"
_LARGEST = (1400, 1400)  # pixels: twice the width of a page's text


def _save_small(source: Path, target: Path) -> None:
    picture = Image.open(source).convert("RGB")
    picture.thumbnail(_LARGEST, Image.Resampling.LANCZOS)
    picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=3).save(target, optimize=True)


def main() -> None:
    """Run the scripts, print their summaries, and keep the pictures that a page shows."""
    known = scripts()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder, as for training")
    parser.add_argument("scripts", nargs="*", default=[*known], help="by name; by default all")
    arguments = parser.parse_args()
    text = "".join(page.read_text(encoding="utf-8") for page in DOCS.glob("*.md"))

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        copy_inputs(arguments.data, folder)
        for script in arguments.scripts:
            print(run(known[script], folder), flush=True)
        for picture in folder.glob("*.png"):
            if f"images/{picture.name}" in text or picture.match(_OF_THE_README):
                _save_small(picture, DOCS / "images" / picture.name)


if __name__ == "__main__":
    main()
