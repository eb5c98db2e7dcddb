"""Long commands show progress, and stopping one changes nothing."""

import pytest
from pymol import cmd

from flexcore import progress
from pymol_flex.display import waiting
from tests.plugin.support import snapshot


def test_progress_is_printed_only_once_it_takes_long_and_a_user_waits(il2, capsys, monkeypatch):
    monkeypatch.setattr(waiting, "PATIENCE", 1e9)
    cmd.do("predict_b")
    assert "% done" not in capsys.readouterr().out
    monkeypatch.setattr(waiting, "PATIENCE", 0)
    cmd.predict_b()
    assert not capsys.readouterr().out
    cmd.do("predict_b")
    assert "predict_b: 99 % done" in capsys.readouterr().out


@pytest.mark.parametrize(
    "call",
    [
        lambda: cmd.predict_s2(),
        lambda: cmd.predict_b(),
        lambda: cmd.predict_rmsf(),
        lambda: cmd.flex_feature("all", "asa"),
        lambda: cmd.flex_diff("il2", "il2"),
        lambda: cmd.flex_color("all", "viridis", legend=1),
        lambda: cmd.flex_restore(),
    ],
)
def test_interrupt_at_the_last_moment_changes_nothing(il2, call):
    def interrupt(fraction):
        if fraction == 1:
            raise KeyboardInterrupt

    cmd.predict_s2(il2, "contact")
    before = snapshot(), cmd.get_names("all"), cmd.flex_results()
    with progress.listening(interrupt), pytest.raises(KeyboardInterrupt):
        call()
    assert (snapshot(), cmd.get_names("all"), cmd.flex_results()) == before
