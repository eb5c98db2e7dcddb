import errno
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from matplotlib.image import imread
from pymol import CmdException, cmd, setting

from tests.plugin.support import snapshot
from tests.support import ROOT


def everything():
    return (
        snapshot(),
        cmd.get_view(),
        cmd.get_names("all", 1),
        [cmd.get(name) for name in setting.get_name_list()],
        cmd.get_coords().tolist(),
    )


def test_figure_has_its_size_and_leaves_the_session_alone(il2, tmp_path):
    cmd.create("turned", il2)
    cmd.rotate("x", 80, "turned")
    cmd.predict_s2(il2)
    before = everything()
    cmd.flex_figure(tmp_path / "pair.png", "all", "4in", 300, dpi=150, transparent=1)
    assert everything() == before
    picture = imread(tmp_path / "pair.png")
    assert picture.shape == (300, 600, 4)
    left, right = np.split(picture[40:205], 2, 1)
    assert 0.08 < (left[..., 3] > 0.5).mean() < 0.7
    assert not left[:, [0, -1], 3].any()
    assert np.abs(left - right).mean() < 0.01


def test_default_figure_is_coloured_on_white(il2, tmp_path):
    cmd.flex_figure(tmp_path / "one.png", il2, dpi=100)
    picture = imread(tmp_path / "one.png")[:-60]
    warmth = picture[..., 0] - picture[..., 2]
    assert (picture[0, 0] == 1).all()
    assert (warmth < -0.2).mean() > 0.05
    assert (warmth > 0.2).any()


@pytest.mark.parametrize(
    ("suffix", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")]
)
def test_plot_formats(toxin, tmp_path, suffix, start):
    cmd.alter("chain A", r"chain = '$\\x$'")
    path = tmp_path / f"it's; here.{suffix}"
    cmd.do(f'flex_plot "{path}", toxin')
    assert path.read_bytes().startswith(start)


def test_full_disk_keeps_the_earlier_file(il2, tmp_path, monkeypatch):
    def half_written(path, content):
        path.write_text("obj")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    (tmp_path / "x.csv").write_text("earlier")
    monkeypatch.setattr(Path, "write_bytes", half_written)
    with pytest.raises(CmdException, match="No space"):
        cmd.flex_save(tmp_path / "x.csv")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


@pytest.mark.parametrize(
    "script", sorted((ROOT / "examples").glob("*.pml")), ids=lambda path: path.stem
)
def test_example(script, tmp_path):
    done = subprocess.run(
        [sys.executable, "-m", "pymol", "-cqky", script],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Error" not in done.stdout + done.stderr
    assert imread(tmp_path / f"{script.stem}.png").std() > 0.05
