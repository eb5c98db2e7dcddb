import errno
import os
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.image import imread
from pymol import CmdException, cmd, setting

from flexcore import progress
from flexcore.errors import FlexError
from tests.plugin.support import DEMO, column, snapshot
from tests.support import CASES


def everything():
    return (
        snapshot(),
        cmd.get_view(),
        cmd.get_names("all", 1),
        [cmd.get(name) for name in setting.get_name_list()],
        cmd.get_coords().tolist(),
        cmd._feedback(cmd.fb_module.cmd, cmd.fb_mask.results),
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


def pixels(tmp_path, *args, **kwargs):
    """A small figure, without its background."""
    cmd.flex_figure(tmp_path / "f.png", *args, **{"dpi": 60, "transparent": 1, **kwargs})
    return imread(tmp_path / "f.png")


def words(tmp_path, *args, **kwargs):
    """The texts of a figure saved as SVG."""
    cmd.flex_figure(tmp_path / "f.svg", *args, dpi=40, **kwargs)
    return [text.text for text in ElementTree.parse(tmp_path / "f.svg").iterfind(".//{*}text")]


def test_the_users_scene_is_what_the_viewer_shows(il2, tmp_path):
    cmd.predict_s2(il2)
    cmd.load(str(DEMO / "pept.pdb"), "other")
    cmd.create("other", "other", 1, 2)
    cmd.color("green", "other")
    for state, place in ((1, "resi 20"), (2, "resi 100")):
        shift = np.subtract(cmd.centerofmass(f"il2 and {place}"), cmd.centerofmass("other", state))
        cmd.translate((shift + 9).tolist(), "other", state, camera=0)
    cmd.set("all_states")
    cmd.distance("far", "il2 and resi 4 and name CA", "il2 and resi 45 and name CA")
    cmd.label("il2 and resi 4+75+100 and name CA", "'a long label'")
    cmd.set("label_size", 40)
    cmd.viewport(400, 300)
    cmd.create("off", il2)
    cmd.translate([15, 0, 0], "off")
    cmd.disable("off")
    cmd.zoom("il2 and resi 10-60", 2)
    cmd.turn("x", 40)
    cmd.set("ray_opaque_background", 0)
    cmd.png(str(tmp_path / "viewer.png"), 240, 180, ray=1)
    cmd.flex_color(il2, legend=1)
    before = everything()
    picture, viewer = pixels(tmp_path, width=240, orient=0)[:180], imread(tmp_path / "viewer.png")
    assert everything() == before
    assert 0.1 < viewer[..., 3].mean() < 0.8
    assert (np.abs(picture[..., 3] - viewer[..., 3]) > 0.5).mean() < 0.003
    is_green = (viewer[..., 1] > 2 * viewer[..., [0, 2]].max(-1)) & (viewer[..., 3] == 1)
    assert is_green.sum() > 50  # the unpainted object, which stays so
    assert np.median(picture[is_green, 1] - picture[is_green, 2]) > 0.15


def test_the_users_grid_is_kept(il2, tmp_path):
    cmd.create("twin", il2)
    cmd.set("grid_mode", 1)
    cmd.viewport(400, 300)
    left, right = np.split(pixels(tmp_path, width=160, orient=0)[:120, :, 3], 2, 1)
    assert np.abs(left - right).mean() < 0.02 < left.mean()


def test_global_sizes_of_representations_are_kept(il2, tmp_path):
    cmd.show("spheres")
    whole = pixels(tmp_path)[:-40, :, 3].sum()
    cmd.set("sphere_scale", 0.1)
    assert pixels(tmp_path)[:-40, :, 3].sum() < 0.8 * whole


def test_putty_is_thin_where_there_is_no_data(il2, tmp_path):
    numbers = column("il2 and name CA", "resi")
    areas = []
    for known in (numbers, numbers[:30]):
        (tmp_path / "noe.csv").write_text("residue,NOE\n" + "".join(f"{n},0.9\n" for n in known))
        cmd.alter(il2, "b = 0.1")
        cmd.flex_load(tmp_path / "noe.csv", il2)
        cmd.flex_color(putty=1)
        areas.append(pixels(tmp_path)[:-40, :, 3].sum())
    assert areas[1] == pytest.approx(areas[0], rel=0.02)


def test_panels_are_lettered_and_each_quantity_has_its_bar(il2, tmp_path):
    cmd.create("twin", il2)
    cmd.predict_s2(il2)
    cmd.predict_b("twin")
    found = words(tmp_path, turn=90, profile=1)
    assert [word for word in found if word in tuple("ABCDEFG")] == list("ABCDEF")
    assert found.count("turned 90° about y") == found.count("flexible") == 2
    assert {"S²", "normalised B"} <= set(found)
    assert "A" not in words(tmp_path, letters=0)
    assert "A" not in words(tmp_path, il2)


def test_each_result_of_an_object_is_pictured_as_if_it_were_shown(il2, tmp_path):
    alone = []
    for predict in (cmd.predict_s2, cmd.predict_b):
        predict(il2)
        alone.append(pixels(tmp_path, width=120, height=136)[:100])
    both = pixels(tmp_path, width=240, height=151, result="s2 + b")[15:115]
    assert np.abs(alone[0] - alone[1]).mean() > 0.01
    assert np.abs(both - np.hstack(alone)).mean() < 0.002


def test_half_a_turn_mirrors_the_outline(il2, tmp_path):
    front, back = np.split(pixels(tmp_path, width=300, height=171, turn=180)[16:134, :, 3], 2, 1)
    assert np.abs(front - back[:, ::-1]).mean() < 0.02 < np.abs(front - back).mean()


def test_a_range_recolours_the_picture_and_its_bar(il2, tmp_path):
    cmd.predict_s2(il2)
    picture = pixels(tmp_path, minimum=1.5, maximum=2.5)[:-40]
    solid = picture[picture[..., 3] == 1]
    assert (solid[:, 0] > solid[:, 2]).all()
    assert {"1.5", "2.5"} <= set(words(tmp_path, minimum=1.5, maximum=2.5))


def test_a_figure_reports_progress_and_can_be_cancelled(toxin, tmp_path):
    cmd.predict_s2(toxin)

    def cancel_while_tracing(fraction):
        if 0 < fraction < 1:
            raise FlexError("cancelled")

    with progress.listening(cancel_while_tracing), pytest.raises(CmdException, match="cancelled"):
        cmd.flex_figure(tmp_path / "f.png", width=3000)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"axis": "w"}, "x, y or z"),
        ({"letters": "1)"}, "A, a or 0"),
        ({"minimum": "low"}, "number or auto"),
        ({"minimum": 0.95}, "is empty"),
        ({"result": "noe"}, "no result 'noe'"),
    ],
)
def test_bad_requests_are_refused(il2, tmp_path, arguments, message):
    with pytest.raises(CmdException, match=message):
        cmd.flex_figure(tmp_path / "f.png", **arguments)


def test_legend_names_the_quantity_and_its_flexible_end(il2, tmp_path):
    cmd.predict_s2(il2)
    view, extent = cmd.get_view(), cmd.get_extent("polymer")
    cmd.flex_color(legend=1)
    assert column("flex_legend", "label") == ["flexible  ←  S²  →  rigid"]
    assert (cmd.get_view(), cmd.get_extent("polymer or flex_legend")) == (view, extent)
    cmd.disable(il2)
    cmd.set("ray_opaque_background", 0)
    cmd.png(str(tmp_path / "viewer.png"), 320, 240, ray=1)
    assert imread(tmp_path / "viewer.png")[198:208, 130:190, 3].mean() > 0.05

    cmd.save(str(tmp_path / "with.pse"))
    cmd.load(str(tmp_path / "with.pse"))
    cmd.predict_b("all")
    assert column("flex_legend", "label") == ["rigid  ←  normalised B  →  flexible"]
    cmd.delete("flex_legend")
    assert cmd.get_names("objects") == [il2]


def test_legend_is_no_part_of_any_command(il2, tmp_path, capsys):
    alone = cmd.predict_s2(il2).values
    cmd.ramp_new("flex_legend", "none")  # as a session of 0.1.0 has it
    cmd.flex_color(legend=1)
    assert (cmd.predict_s2("all", context="all").values == alone).all()
    cmd.flex_save(tmp_path / "s2.csv")
    cmd.flex_load(tmp_path / "s2.csv")
    assert "flex_legend" not in capsys.readouterr().out
    cmd.flex_restore()
    assert cmd.get_names("objects") == [il2]


def test_methyl_groups_are_spheres_on_grey_or_on_the_painting_beneath(il2, tmp_path):
    cmd.color("green")
    cmd.predict_s2(il2, site="methyl")
    picture = pixels(tmp_path)[:-40]
    solid = picture[picture[..., 3] == 1, :3]
    is_grey = np.ptp(solid, axis=1) < 0.03
    assert 0.1 < is_grey.mean() < 0.7
    assert not (solid[:, 1] > 2 * solid[:, [0, 2]].max(1)).any()
    assert "S²" not in words(tmp_path)
    cmd.predict_s2(il2)
    cmd.predict_s2(il2, site="methyl")
    assert {"S²", "methyl-axis S²"} <= set(words(tmp_path))


def test_values_of_every_atom_show_the_side_chains(il2, tmp_path):
    def outline():
        return np.abs(np.diff(pixels(tmp_path)[:-40, :, 3])).sum()

    cmd.predict_b(il2)
    cartoon = outline()
    cmd.predict_b(il2, atoms=1)
    assert outline() > 1.3 * cartoon


def test_an_assemblys_copies_are_all_pictured(tmp_path):
    cmd.load(str(CASES / "assembly-joined.pdb"), "joined")
    cmd.set("assembly", "1")
    cmd.load(str(CASES / "assembly.cif"), "states")
    cmd.unset("all_states", "states")
    cmd.dss()
    assert cmd.count_states("states") > 1
    joined, states = (pixels(tmp_path, name)[..., 3].sum() for name in ("joined", "states"))
    assert states == pytest.approx(joined, rel=0.1)
