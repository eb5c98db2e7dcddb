"""B by environment."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..analysis.environment import GROUPS, NAMES, Z_EDGES, Analysis
from . import NEUTRAL, PREDICTED, new_figure, plain, tidy


def draw_distributions(
    axes: Any, analysis: Analysis, names: Sequence[str], labels: dict[str, str] | None = None
) -> None:
    """One curve of normalised B for each named class of residues."""
    for name in names:
        counts = analysis.histograms[NAMES.index(name)]
        axes.plot(
            Z_EDGES[1:] - 0.25,
            100 * counts / max(counts.sum(), 1),
            ".-",
            lw=1,
            label=(labels or {}).get(name, name),
        )
    axes.set(xlabel="normalised B", ylabel="residues (%)")
    axes.legend(fontsize=8, frameon=False)
    tidy(axes)


def draw_depth(
    axes: Any, analysis: Analysis, label: str, colour: str = PREDICTED, bars: bool = True
) -> None:
    """Mean normalised B against depth, with its regression line."""
    depth, mean, deviation = analysis.by_depth()
    slope, intercept, _ = analysis.depth_regression()
    label = f"{plain(label)}: {slope:.3f} per Å"
    axes.errorbar(
        depth, mean, deviation if bars else None, fmt="o", ms=3, lw=0.6, color=colour, label=label
    )
    axes.plot(depth, slope * depth + intercept, color=colour, lw=1)
    axes.set(xlabel="depth of C-alpha (Å)", ylabel="normalised B")
    axes.legend(fontsize=8, frameon=False)
    tidy(axes)


def analysis_figure(analysis: Analysis, corpus: Analysis, label: str) -> Any:
    """A protein's mean B in each class, and against depth, beside the corpus's."""
    figure = new_figure(8, 5)
    grid = figure.subplot_mosaic(
        [[*list(GROUPS)[:2], "depth"], [*list(GROUPS)[2:], "depth"]], width_ratios=[1, 1.1, 1.4]
    )
    for group, names in GROUPS.items():
        axes, x = grid[group], np.arange(len(names))
        for shift, source, colour, name in (
            (-0.2, analysis, PREDICTED, label),
            (0.2, corpus, NEUTRAL, "corpus"),
        ):
            axes.bar(
                x + shift, [source.means[n] for n in names], 0.38, color=colour, label=plain(name)
            )
        axes.axhline(0, color="black", lw=0.6)
        axes.set_xticks(x, [f"{name}\n({analysis.counts[name]})" for name in names])
        axes.set(title=group, ylabel="mean normalised B")
        tidy(axes)
        axes.tick_params(axis="x", labelsize=7)
    grid["burial"].legend(fontsize=8, frameon=False)
    draw_depth(grid["depth"], corpus, "corpus", NEUTRAL, bars=False)
    draw_depth(grid["depth"], analysis, label)
    return figure
