"""Score the S² models through the shipped code: `python -m training.evaluate.s2 DATA`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np

from flexcore import predict_s2
from flexcore.models.s2 import network
from flexcore.profiles.correlation import pearson
from flexcore.profiles.quantities import S2

from ..datasets.folder import arguments
from ..datasets.s2 import (
    MeasuredSet,
    by_group,
    cross_validate,
    fitted,
    metrics,
    read_sets,
    read_solution_sets,
)
from ..fit.s2 import MOBILE, HeadFitter, Predicted, band_pairs, fit_band, inner_pairs
from ..perceptron import TABLE_4, Perceptron
from . import s2_disorder
from .tables import heading, interval, line

_KINDS = {"noe": "NOE", "s2_fit": "S² fitted to rates", "s2": "deposited S²"}


def report(data: Path, split: str) -> None:
    """Print Markdown tables. Measured sets are held out by group, so `split` is for the rest."""
    deposited = read_sets(data)
    known, new = (read_solution_sets(data, groups) for groups in ("known", "new"))
    sets = fitted(deposited + known + new)
    fitter = HeadFitter(deposited + known + new, "atoms")
    held_out = cross_validate(sets, fitter.fit)
    _report_deposited(deposited, sets, held_out)
    unseen = fitter.fit(deposited + known)
    on_new = {s.name: unseen(s) for s in new}
    _report_new(new, on_new)
    _report_band(deposited, held_out)
    heading("mobile inner residues", "cutoff", "measured", "picked", "recall", "precision")
    _report_loops("crystal structures", [s for s in deposited if s.xray], held_out)
    _report_loops("NMR structures", [s for s in deposited if not s.xray], held_out)
    _report_loops("later groups", [s for s in new if s.kind != "noe"], on_new)
    s2_disorder.report(data, split)


def _report_deposited(
    deposited: list[MeasuredSet], sets: list[MeasuredSet], held_out: dict[str, Predicted]
) -> None:
    def row(name: str, predicted: dict[str, np.ndarray]) -> None:
        def of(chosen: Iterable[MeasuredSet]) -> np.ndarray:
            return by_group(chosen, lambda s: metrics(s, predicted[s.name])).T

        r, *rest = of(deposited)
        nine = [pearson(predicted[s.name], s.measured) for s in deposited if s.s_oppe_r]
        xray = of(s for s in deposited if s.xray)[0]
        line(name, interval(r), *(np.mean(scores) for scores in [*rest, xray, nine]))

    heading("S²", "r", "Spearman", "RMSE", "as deposited", "r, X-ray", "r, S-OPPE's nine")
    row("network", {name: p.all_states for name, p in held_out.items()})
    row("first state only", {name: p.first_state for name, p in held_out.items()})
    for detail in ("backbone", "trace"):
        lesser = cross_validate(sets, HeadFitter(sets, detail).fit)
        row(f"{detail} only", {name: p.all_states for name, p in lesser.items()})
    perceptron = Perceptron(deposited)
    row("perceptron", cross_validate(deposited, perceptron.fit))
    row("with the paper's weights", {s.name: perceptron.predictor(TABLE_4)(s) for s in deposited})
    row("contact", {s.name: predict_s2(s.molecule(), "contact").values[s.rows] for s in deposited})


def _report_new(new: list[MeasuredSet], predicted: dict[str, Predicted]) -> None:
    heading("later groups, by a head fitted without them", "groups", "network", "perceptron")

    def scores(s: MeasuredSet) -> list[float]:
        paper = predict_s2(s.molecule(), "perceptron").values[s.rows]
        return [pearson(values, s.measured) for values in (predicted[s.name].all_states, paper)]

    for kind, name in _KINDS.items():
        own, paper = by_group([s for s in new if s.kind == kind], scores).T
        line(name, len(own), interval(own), paper.mean())


def _report_band(sets: list[MeasuredSet], predicted: dict[str, Predicted]) -> None:
    """Each group's band is fitted to the others' errors."""

    def fit(others: list[MeasuredSet]) -> Callable[[MeasuredSet], np.ndarray]:
        half_widths = fit_band(band_pairs(others, predicted))
        return lambda s: network.band(half_widths, predicted[s.name].all_states)

    widths = cross_validate(sets, fit, folds=9)
    scored = [s for s in sets if s.scored]
    s2, width, normalised, measured = np.concatenate(
        [(predicted[s.name].all_states, widths[s.name], s.normalised, s.measured) for s in scored],
        1,
    )
    heading("measured S² inside the 80 % band", "residues", "normalised", "as deposited")
    for name, rows in (("all", s2 < 1), ("predicted under 0.7", s2 < 0.7)):
        inside = [np.mean((np.abs(truth - s2) <= width)[rows]) for truth in (normalised, measured)]
        line(name, int(rows.sum()), *(f"{share:.0%}" for share in inside))


def _report_loops(name: str, sets: Sequence[MeasuredSet], predicted: dict[str, Predicted]) -> None:
    s2, truth = inner_pairs(sets, predicted)
    mobile = truth < MOBILE
    for cutoff in (network.CUTOFF, S2.cutoff):
        picked = s2 <= cutoff
        found = np.count_nonzero(picked & mobile)
        shares = (picked.mean(), found / mobile.sum(), found / max(picked.sum(), 1))
        line(name, cutoff, f"{mobile.sum()} of {len(s2)}", *(f"{share:.0%}" for share in shares))


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--split", choices=["valid", "test"], default="test")
    args = parser.parse_args()
    report(args.data, args.split)
