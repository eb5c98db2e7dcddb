"""B by environment."""

from __future__ import annotations

from typing import Any

import numpy as np

from flexcore.analysis import b_column
from flexcore.analysis.environment import Analysis, analyze_molecule, corpus
from flexcore.analysis.prediction import predict
from flexcore.errors import FlexError
from flexcore.models import find_model
from flexcore.plots.environment import analysis_figure
from flexcore.profiles.normalisation import as_z_scores, of_residues
from flexcore.profiles.quantities import B_NORM

from ..display.charts import present
from ..display.console import say
from ..display.summary import print_analysis
from ..session.targets import Target
from ..session.workspace import Workspace, only
from .choosing import last_prediction

MEASURED, PREDICTED = "measured", "predicted"


def flex_analyze(selection: str, values: str, file: str, quiet: bool, _self: Any) -> Analysis:
    if values.lower() not in ("", MEASURED, PREDICTED):
        raise FlexError(f"values must be {MEASURED} or {PREDICTED}, not {values!r}")
    workspace = Workspace(_self)
    target = only(workspace.proteins(selection))
    z, source = _normalised_b(workspace, target, values.lower())
    analysis = analyze_molecule(target.molecule, z, target.chosen)
    if not quiet:
        print_analysis(f"{target.name}, {source} B", analysis, corpus())
    present("flex_analyze", lambda: analysis_figure(analysis, corpus(), source), file, quiet)
    return analysis


def _normalised_b(workspace: Workspace, target: Target, wanted: str) -> tuple[np.ndarray, str]:
    """Each residue's value, and whether it is measured or predicted."""
    molecule = target.molecule
    if wanted == MEASURED:
        return b_column.normalised_b(molecule), MEASURED
    profile = last_prediction(workspace, target, B_NORM.word)
    if profile is None and not wanted:
        try:
            return b_column.normalised_b(molecule), MEASURED
        except FlexError as error:
            say(f"flex_analyze: {error}; predicted B is analysed")
    if profile is None:
        profile = predict(find_model(B_NORM.key), molecule)
    return as_z_scores(of_residues(profile).on(molecule.structure.ids)).values, PREDICTED
