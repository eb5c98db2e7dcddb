"""Lists and tables of results."""

from __future__ import annotations

from typing import Any

import numpy as np

from flexcore.io.saving import save_table
from flexcore.profiles.profile import join
from flexcore.wording import counted

from ..display.console import say
from ..display.summary import described
from ..session import views
from ..session.workspace import Workspace
from .choosing import current
from .updating import is_stale


def flex_results(selection: str, quiet: bool, _self: Any) -> list[tuple[str, str]]:
    workspace, listed = Workspace(_self), []
    for target in workspace.objects(selection):
        for view in views.held(target):
            listed.append((target.name, view.name))
            if not quiet:
                say(f"flex_results: {target.name}, {view.name}: {_described(workspace, view)}")
    if not quiet and not listed:
        say("flex_results: there are none; run predict_s2, predict_b or flex_load")
    return listed


def _described(workspace: Workspace, view: views.View) -> str:
    holdings, profile = view.target.holdings, view.profile
    words = [described(profile), counted(np.isfinite(profile.values).sum(), profile.row_name)]
    if any(
        (holdings.records.shown[link.rows >= 0] == link.result.made).any() for link in view.links
    ):
        words.append("shown")
    if any(is_stale(workspace, holdings, link.result) for link in view.links):
        words.append("made before the last edit")
    return ", ".join(words)


def flex_save(file: str, selection: str, quiet: bool, result: str, _self: Any) -> str:
    profile = join([view.profile for view in current(Workspace(_self), selection, result)])
    save_table(file, profile)
    if not quiet:
        say(f"flex_save: wrote {described(profile)} to {file}")
    return file
