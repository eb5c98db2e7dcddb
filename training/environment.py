"""Redraw Figures 1 to 3 of the 2013 paper and its table of neighbouring pairs; save the corpus.

The corpus is the training chains that come with their whole asymmetric unit.
"""

from __future__ import annotations

import csv
from dataclasses import asdict
from functools import reduce
from operator import add
from pathlib import Path
from typing import Any

import numpy as np

from flexcore.analysis.environment import GROUPS, NAMES, Z_EDGES, Analysis, analyze
from flexcore.plots import new_figure, save_figure
from flexcore.plots.environment import draw_depth, draw_distributions
from flexcore.profiles.normalisation import normalised
from flexcore.structure.chemistry import LETTERS
from flexcore.structure.sequences import codes

from .datasets.folder import arguments
from .datasets.parallel import parallel
from .datasets.xray import Chain, labelled_molecule, read_chains, structure_rows
from .fit.export import save_weights


def _analyze(row: dict[str, Any]) -> Analysis:
    molecule, rows = labelled_molecule(row)
    return analyze(molecule.structure, normalised(molecule.b, molecule.structure.chain), rows)


def draw_figures(corpus: Analysis, out: Path) -> None:
    first, second, third = new_figure(7, 5), new_figure(4, 3), new_figure(4, 3)
    panels = [("all",), GROUPS["burial"], GROUPS["void"], GROUPS["secondary structure"]]
    for axes, names, letter in zip(first.subplots(2, 2).flat, panels, "ABCD"):
        draw_distributions(axes, corpus, names)
        axes.set_title(letter, loc="left")
    draw_depth(second.subplots(), corpus, "corpus")
    histograms = corpus.histograms.copy()
    histograms[NAMES.index("positive")] += histograms[NAMES.index("negative")]
    charged = Analysis(corpus.classes, histograms, corpus.depths)
    draw_distributions(
        third.subplots(), charged, ("positive", "polar", "non-polar"), {"positive": "charged"}
    )
    for number, figure in enumerate((first, second, third), 1):
        save_figure(figure, out / f"figure-{number}.png", dpi=110)


def pair_table(chains: list[Chain]) -> list[list[Any]]:
    """For each residue type after each other: the percentage in each bin of normalised B."""
    pair = np.concatenate(
        [codes(c.sequence)[:-1] * len(LETTERS) + codes(c.sequence)[1:] for c in chains]
    )
    z = np.concatenate([chain.z[1:] for chain in chains])
    rows: list[list[Any]] = [
        ["previous", "residue", "count", "mean", *(f"to {edge:g}" for edge in Z_EDGES[1:])]
    ]
    for code in np.unique(pair):
        names, values = [LETTERS[i] for i in divmod(code, len(LETTERS))], z[pair == code]
        shares = (
            100 * np.histogram(np.clip(values, Z_EDGES[0], Z_EDGES[-1]), Z_EDGES)[0] / len(values)
        )
        rows += [[*names, len(values), round(values.mean(), 3), *shares.round(1)]] * (
            "X" not in names
        )
    return rows


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--out", type=Path, default=Path("docs/environment"))
    args = parser.parse_args()
    rows = [row for row in structure_rows(args.data, "train") if row["coordinates"] == "entry"]
    corpus = reduce(add, parallel(_analyze, rows))
    save_weights("corpus", asdict(corpus))
    args.out.mkdir(parents=True, exist_ok=True)
    draw_figures(corpus, args.out)
    with open(args.out / "pairs.csv", "w", newline="", encoding="utf-8") as stream:
        csv.writer(stream, lineterminator="\n").writerows(
            pair_table(read_chains(args.data, "train"))
        )
    print(len(rows), "chains")
    for name in NAMES:
        print(f"{name:14}{corpus.counts[name]:8}{corpus.means[name]:8.3f}")
    print("depth: slope {:.4f}, intercept {:.4f}, R² {:.2f}".format(*corpus.depth_regression()))


if __name__ == "__main__":
    main()
