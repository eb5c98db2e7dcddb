"""The example scripts and the tutorial, each in a PyMOL of its own and without a network."""

import re
import shutil

import pytest
from PIL import Image, ImageStat

from examples.offline import DOCS, copy_inputs, run, scripts, tutorial_blocks
from tests.support import ROOT

SCRIPTS = scripts()
PAGES = "".join((DOCS / page).read_text("utf-8") for page in ("examples.md", "tutorial.md"))
NUMBER = r"-?\d+(?:\.\d+)?"


@pytest.fixture(scope="module")
def inputs(data, xray, tmp_path_factory):
    linked, folder = tmp_path_factory.mktemp("linked"), tmp_path_factory.mktemp("inputs")
    for part in (xray / "xray", data / "s2", data / "solution", data / "programs"):
        (linked / part.name).symlink_to(part)
    copy_inputs(linked, folder)
    return folder


def check(name, folder):
    """Run a script with coarse figures, check its summaries and files, and return its output."""
    script = re.sub(r"^flex_figure (?!.*dpi=).*", r"\g<0>, dpi=100", SCRIPTS[name], flags=re.M)
    printed = run(script, folder)
    for command in set(re.findall(r"^(?:flex|predict)_\w+", script, flags=re.M)):
        assert printed.count(f" {command}: ") >= script.count(f"\n{command} ")
    pictures = re.findall(r"\w+\.png", script)
    assert pictures
    for picture in pictures:
        assert min(ImageStat.Stat(Image.open(folder / picture).convert("RGB")).stddev) > 10
    for table in re.findall(r"\w+\.csv", script):
        assert len((folder / table).read_text("utf-8").splitlines()) > 30
    return printed


def test_quickstart_needs_no_data(tmp_path):
    assert "predict_s2: il2" in check("quickstart", tmp_path)


@pytest.mark.parametrize("name", sorted(SCRIPTS.keys() - {"quickstart", "tutorial"}))
def test_example(name, inputs, tmp_path):
    shutil.copytree(inputs, tmp_path, dirs_exist_ok=True)
    check(name, tmp_path)


def test_tutorial_prints_what_it_shows(inputs, tmp_path):
    shutil.copytree(inputs, tmp_path, dirs_exist_ok=True)
    printed = check("tutorial", tmp_path)
    shown = "".join(tutorial_blocks("text"))
    score = rf"\br = ({NUMBER})"
    assert float(re.findall(score, printed)[0]) == pytest.approx(
        float(re.findall(score, shown)[0]), abs=0.1
    )


def test_an_entry_without_a_copy_fails_and_no_address_is_tried(tmp_path):
    script = "/cmd.file_read = lambda address: print('tried', address)\nfetch 1ubq\n"
    with pytest.raises(RuntimeError, match="unable to load '1ubq'") as failure:
        run(script, tmp_path)
    assert "tried http" not in str(failure.value)


def test_every_example_is_listed_and_every_picture_is_there():
    for name in SCRIPTS.keys() - {"tutorial"}:
        assert f"../examples/{name}.pml" in PAGES
    for picture in re.findall(r"images/[\w.]+", PAGES + (ROOT / "README.md").read_text("utf-8")):
        assert (DOCS / picture).is_file()


def test_the_readmes_pictures_are_small_and_of_one_size():
    pictures = list((DOCS / "images").glob("result_*.png"))
    assert {Image.open(picture).size for picture in pictures} == {(600, 480)}
    assert max(picture.stat().st_size for picture in pictures) < 120_000
