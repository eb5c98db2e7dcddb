"""Time the product beside PyMOL's own reading, and beside its peers. Prints Markdown tables."""

from __future__ import annotations

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from pymol import cmd

import flexcore
import pymol_flex  # noqa: F401
from flexcore.features import dssp, surface
from training.datasets.folder import arguments
from training.evaluate import programs
from training.evaluate.peers import gnm

from . import inputs
from .timing import DEMO, command, heading, in_loads, in_new_python, load, reload, row, run, seconds

COMMANDS = (
    "predict_s2",
    "predict_b",
    "predict_rmsf",
    "predict_b p, atoms=1",
    "predict_s2 p, site=methyl",
    "predict_s2 p, perceptron",
    "predict_s2 p, contact",
    "predict_b p, sequence",
    "predict_b p, svr",
    "predict_b p, crystal=1",
)
AFTER_PREDICTING = (
    "predict_b",
    "flex_color p, putty=1",
    "flex_color p, viridis",
    "flex_select",
    "flex_save {}/t.csv",
    "flex_load {}/t.csv",
    "flex_compare p, against=b",
    "flex_diff p, p",
    "flex_feature p, secondary",
    "flex_feature p, asa",
    "flex_feature p, pocket",
    "flex_analyze",
    "flex_plot {}/t.png",
    "flex_figure {}/t.png",
    "flex_restore",
)


def sizes(data: Path, work: Path) -> None:
    names = [
        "inputs/pdb1ubi",
        "s2/structures/1axb",
        "s2/structures/3hhr",
        "inputs/1IHM",
        "inputs/pdb7pbl",
    ]
    paths = [inputs.plain_pdb(data / f"{name}.pdb.gz", work) for name in names]
    paths += [DEMO / "1tii.pdb", inputs.assembly(paths[3], 6, work)]
    heading("input", "atoms", "load (ms)", *(line.split(", ")[-1] for line in COMMANDS))
    for path in sorted(paths, key=lambda path: len(flexcore.read_structure(path).b())):
        loading, atoms = load(path), cmd.count_atoms("p")
        has_crystal = path.stem in ("pdb1ubi", "1axb", "3hhr", "1tii")
        ratios = [in_loads(c, path) if has_crystal or "crystal" not in c else "" for c in COMMANDS]
        row(path.stem.removeprefix("pdb").upper(), f"{atoms:,}", loading * 1e3, *ratios)


def others(data: Path, work: Path) -> None:
    paths = [
        inputs.plain_pdb(data / "inputs" / f"{name}.pdb.gz", work) for name in ("pdb1ubi", "1IHM")
    ]
    heading("after `predict_b`", "1UBI (ms)", "1IHM (ms)", "1IHM (loads)")
    loading = load(paths[1])
    for line in AFTER_PREDICTING:
        first = ["predict_b", f"flex_save {work}/t.csv"]
        small, large = (command(line.format(work), path, *first) for path in paths)
        row(f"`{line.replace('{}/', '')}`", round(small * 1e3), round(large * 1e3), large / loading)


def beside_peers(data: Path, work: Path) -> None:
    path = inputs.plain_pdb(data / "inputs" / "1IHM.pdb.gz", work)
    molecule = flexcore.read_structure(path).molecule()
    structure, radius = molecule.structure, surface.radii(molecule.structure)
    programs.write_for_mkdssp(structure, work / "dssp.pdb")
    seven = inputs.assembly(path, 7, work)
    large = flexcore.read_structure(seven).molecule().structure
    pairs: dict[str, tuple[float, Callable[[], Any]]] = {
        "`predict_b`, ProDy GNM, 1,495 residues": (
            command("predict_b", path),
            partial(gnm, structure.ca),
        ),
        "`predict_s2`, ProDy GNM, 1,495 residues": (
            command("predict_s2", path),
            partial(gnm, structure.ca),
        ),
        f"`predict_b`, ProDy GNM, {len(large):,} residues": (
            command("predict_b", seven),
            partial(gnm, large.ca),
        ),
        "DSSPcont, mkdssp": (
            seconds(lambda: dssp.dssp_continuous(structure.moved(molecule.atoms.xyz))),
            partial(programs.mkdssp, work / "dssp.pdb"),
        ),
        "accessible area, FreeSASA": (
            seconds(partial(surface.protein_areas, structure)),
            partial(programs.freesasa, structure.xyz, radius),
        ),
    }
    heading("ours, peer", "ours (ms)", "peer (ms)", "times faster")
    for name, (ours, peer) in pairs.items():
        theirs = seconds(peer)
        row(name, round(ours * 1e3), round(theirs * 1e3), round(theirs / ours, 1))


def measure_one(path: str, line: str) -> None:
    """For a new process: the command's time for each atom, and peak memory in GiB."""
    reload(DEMO / "pept.pdb", line)
    loading = load(Path(path))
    taken = command(line, Path(path), budget=6)
    peak = int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 2**20
    print(taken, taken / loading, 1e6 * taken / cmd.count_atoms("p"), peak)


def capsid(data: Path, work: Path) -> None:
    source = inputs.plain_pdb(data / "inputs" / "1IHM.pdb.gz", work)
    script = "import sys; from benchmarks.speed import measure_one; measure_one(*sys.argv[1:])"
    heading("command", "copies of 1IHM", "seconds", "loads", "µs an atom", "peak GiB")
    for copies in (6, 60):
        path = inputs.assembly(source, copies, work)
        for line in COMMANDS[:2]:
            row(f"`{line}`", copies, *in_new_python(script, path, line))


def states(data: Path, work: Path) -> None:
    heading("command", "input", "1 state (ms)", "each further, of 20", "1,000 states (ms)")
    for path in (inputs.plain_pdb(data / "inputs" / "pdb1ubi.pdb.gz", work), DEMO / "1tii.pdb"):

        def trajectory(count: int, path: Path = path) -> None:
            reload(path)
            inputs.add_states("p", count, 0.1)

        for line in (*COMMANDS[:2], "flex_ensemble"):
            fewest = 2 if line == "flex_ensemble" else 1
            one, twenty, all_ = (
                seconds(partial(run, line), partial(trajectory, n), 0.3) for n in (fewest, 20, 1000)
            )
            row(
                f"`{line}`",
                path.stem,
                one * 1e3,
                (twenty - one) / (20 - fewest) / one,
                round(all_ * 1e3),
            )


def objects(data: Path, work: Path) -> None:
    text = inputs.plain_pdb(data / "inputs" / "pdb1ubi.pdb.gz", work).read_text()
    styles = ("flex_color all, viridis, putty=1", "flex_select", f"flex_save {work}/t.csv")
    lines = (*COMMANDS[:2], *styles, "flex_restore")

    def each(count: int) -> list[float]:
        cmd.delete("all")
        for number in range(count):
            cmd.read_pdbstr(text, f"u{number}", zoom=0)
        return [1e3 * seconds(partial(run, line), budget=1e-9) / count for line in lines]

    few = map(min, zip(*(each(20) for _ in range(3))))
    heading("ms for each ubiquitin", "among 20", "among 500", "ratio")
    for line, among_few, among_many in zip(lines, few, each(500)):
        row(f"`{line.split()[0]}`", among_few, among_many, among_many / among_few)


def interfaces(data: Path, work: Path) -> None:
    heading("what", "measured")
    script = (
        "import time; from pymol import cmd\n"
        "cmd.load('$PYMOL_DATA/demo/1tii.pdb'); t = [time.time()]\n"
        "import pymol_flex; t.append(time.time())\n"
        "for _ in range(2): cmd.predict_s2(); t.append(time.time())\n"
        "print(t[1] - t[0], 2 * t[2] - t[1] - t[3])"
    )
    start, first = map(min, zip(*(in_new_python(script) for _ in range(3))))
    row("loading the plugin", f"{start * 1e3:.0f} ms")
    row("first prediction, beyond the second", f"{first:.2f} s")
    path = inputs.plain_pdb(data / "inputs" / "1IHM.pdb.gz", work)
    loads = seconds(partial(flexcore.predict_b, path)) / load(path)
    row("`flexcore.predict_b` on 1IHM, reading included", f"{loads:.1f} loads")
    sequence = flexcore.read_structure(path).molecule().structure.sequences()[0][1][:300]
    for model in ("sequence", "svr", "esm"):
        taken = seconds(partial(flexcore.predict_sequence, sequence, model), budget=20)
        row(f"`{model}` on 300 residues", f"{taken * 1e3:,.0f} ms")

    def shell(jobs: int) -> None:
        words = ["predict", data / "xray" / "test", "-j", jobs, "-o", tempfile.mkdtemp(dir=work)]
        subprocess.run(
            [sys.executable, "-m", "flexcore", *map(str, words)], check=True, capture_output=True
        )

    one, two = (seconds(partial(shell, jobs), budget=8) for jobs in (1, 2))
    row(
        "`flexcore predict` on the test split",
        f"{one:.1f} s; `--jobs 2` is {one / two:.2f} times faster",
    )


def measure_panel(*paths: str) -> None:
    """For a new process: seconds from pressing Predict to the drawn plot, for each file."""
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from pymol.Qt import QtWidgets

    from pymol_flex.gui.panel import Panel

    application, panel = QtWidgets.QApplication([]), Panel()
    panel.show()

    def wait(condition: Callable[[], bool]) -> None:
        while not condition():
            application.processEvents()
            time.sleep(0.002)
        application.processEvents()

    def prepare(path: str) -> None:
        reload(Path(path), "flex_restore")
        wait(lambda: panel.predict.isEnabled() and panel.plot.profile is None)

    def press() -> None:
        panel.predict.click()
        wait(lambda: panel.plot.profile is not None)

    print(*[seconds(press, partial(prepare, path)) for path in paths])


def panel(data: Path, work: Path) -> None:
    paths = [inputs.plain_pdb(data / "inputs" / f"{n}.pdb.gz", work) for n in ("pdb1ubi", "1IHM")]
    script = "import sys; from benchmarks.speed import measure_panel; measure_panel(*sys.argv[1:])"
    heading("panel", "1UBI", "1IHM", "capsid")
    taken = in_new_python(script, *paths, inputs.assembly(paths[1], 60, work))
    row("seconds from Predict to the drawn plot", *taken)


PARTS = {
    f.__name__: f for f in (sizes, others, beside_peers, capsid, states, objects, interfaces, panel)
}


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    args = parser.parse_args()
    cmd.feedback("disable", "all", "actions details results")
    for part in args.only:
        with tempfile.TemporaryDirectory() as work:
            PARTS[part](args.data, Path(work))


if __name__ == "__main__":
    main()
