"""Other programs' files."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from flexcore.errors import FlexError
from flexcore.experiment.readers import READERS, Reader
from flexcore.experiment.records import Measurements, Record
from flexcore.profiles.quantities import RMSF
from tests.core.experiment.support import HELIX, IL2, load, load_all, star, structure_of, values
from tests.support import CASES

DIMER = CASES / "homodimer.pdb"
XVG = '@ title "{}"\n@ xaxis label "{}"\n@ yaxis label "{}"\n'
RMSF_XVG = XVG.format("RMS fluctuation", "Residue", "(nm)")
RELAX = """\
# mol_name    res_num    res_name    spin_num    spin_name    value    error
None          1          SER         None        None         None     None
None          2          GLU         None        None         0.8      0.01
"""
MODELFREE = """\
data_header
     _modelfree_version 4.20
data_relaxation
     R1          (1/s)        500.130
                   2         2.392       0.032    1       2.395     -0.115E+00
                   3         0.000       0.000    0       2.605     -0.149E+00
     stop_
data_model_1
     S2        ()
                   2          0.796          0.011    1          0.796
     stop_
     te        (ps)
                   2         20.000          1.000    1          0.796
"""
DYNAMICS_CENTER = """\
SECTION:\t relevant parameters
Proton frequency[MHz]:\t 500.125

SECTION:\t results
Peak name\t F1 [ppm]\t Io\t error\t T2 [s]\t error\t errorScale\t fitInfo
E2\t 120.3\t 1831335.3\t 30575.6\t 0.1\t 0.004\t 2.0\t Done
unassigned\t 120.3\t 1831335.3\t 30575.6\t 0.2\t 0.004\t 2.0\t Done
"""
TALOS = """\
DATA SEQUENCE SEE
VARS RESID RESNAME PHI PSI S2 CLASS
FORMAT %4d %s %8.3f %8.3f %5.3f %s
1 S 9999.000 9999.000 0.000 None
2 E -60.000 -40.000 0.800 Strong
"""
T2 = "Comp_index_ID Comp_ID Atom_ID T2_val"


@pytest.mark.parametrize(
    ("name", "key", "value", "model"),
    [
        ("gromacs-rmsf.xvg", "rmsf", 0.5, "GROMACS"),
        ("cpptraj-fluct.dat", "rmsf", 0.5, "cpptraj"),
        ("rmsf-heading.csv", "rmsf", 0.5, "measured"),
        ("talos-predS2.tab", "s2", 0.9, "derived from shifts by TALOS-N"),
        ("chimerax.defattr", "s2", 0.9, "measured"),
    ],
)
def test_twenty_values(name, key, value, model):
    profile = load(CASES / name)
    assert (profile.quantity.key, len(values(profile)), values(profile)[10]) == (key, 20, value)
    assert profile.model == model


@pytest.mark.parametrize(
    ("text", "request_", "label", "expected"),
    [
        (RELAX, {}, "value", {2: 0.8}),
        (RELAX, {"quantity": "s2"}, "S²", {2: 0.8}),
        ("# Parameter description:  The steady-state NOE value.\n" + RELAX, {}, "NOE", {2: 0.8}),
        (
            "# Parameter description:  S2, the order parameter (S2 = S2f.S2s).\n" + RELAX,
            {},
            "S²",
            {2: 0.8},
        ),
        (
            "# Parameter description:  S2f, the faster order parameter.\n" + RELAX,
            {},
            "S2f",
            {2: 0.8},
        ),
        (MODELFREE, {}, "S²", {2: 0.796}),
        (MODELFREE, {"quantity": "r1"}, "R1 (s⁻¹)", {2: 2.392}),
        (MODELFREE, {"column": "te"}, "te (ps)", {2: 20}),
        (DYNAMICS_CENTER, {}, "R2 (s⁻¹)", {2: 10}),
        (TALOS, {}, "S²", {2: 0.8}),
        (
            XVG.format("B-Factors", "Residue", r"(A\b\S\So\N\S2\N)") + "2 30 40",
            {},
            "B (Å²)",
            {2: 30},
        ),
        (
            XVG.format("B-Factors", "Residue", r"(A\b\S\So\N\S2\N)") + "2 30 40",
            {"list": "2"},
            "B (Å²)",
            {2: 40},
        ),
        (
            XVG.format("RMS Deviation", "Residue", "(nm)") + "2 0.3",
            {},
            "RMS Deviation (nm)",
            {2: 0.3},
        ),
        (
            XVG.format("Dihedral Order Parameters", "Residue", "S2") + "2 0.3",
            {},
            "dihedral order",
            {2: 0.3},
        ),
        (RMSF_XVG + "2 0.1\n&\n2 0.2", {"list": "2"}, "RMSF (Å)", {2: 2}),
        ("#Res  B-factors\n 2.000  31.5", {}, "B (Å²)", {2: 31.5}),
        ("#Res  AtomicFlx\n 2.000  0.2", {}, "RMSF (Å)", {2: 0.2}),
        ("attribute: rmsf\n\t#1/A:2\t1.0\n\t#2/A:2\t2.0", {"list": "2"}, "RMSF (Å)", {2: 2}),
        ("attribute: s2\n\t#0:2.A\t0.8\n\t#0:3.A\tNone", {}, "S²", {2: 0.8}),
        (
            "attribute: bfactor\n\t#1.1/A:2@N\t9\n\t#1.1/A:2@O\t8",
            {},
            "B (Å²)",
            {(2, "N"): 9, (2, "O"): 8},
        ),
        ("attribute: kdHydrophobicity\n\t:2\t-3.5", {}, "kdHydrophobicity", {2: -3.5}),
        (
            star(("a", {"T2_val_units": "ms"}, "T2", T2, [(2, "GLU", "N", 80)])),
            {},
            "R2 (s⁻¹)",
            {2: 12.5},
        ),
        (
            star(("a", {"T2_val_units": "s"}, "T2", T2, [(2, "GLU", "N", 8)])),
            {},
            "R2 (s⁻¹)",
            {2: 8},
        ),
    ],
)
def test_formats(typed, text, request_, label, expected):
    profile = load(typed(text), **request_)
    assert (profile.quantity.label, values(profile)) == (label, expected)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (XVG.format("RMS fluctuation", "Atom", "(nm)") + "2 0.3", "-res"),
        (XVG.format("RMSD", "Time (ps)", "RMSD (nm)") + "2 0.3", "not by residue"),
        ("#Atom  AtomicFlx\n 2.000  1.2", "byres"),
        pytest.param(HELIX.read_text(), "is a structure", id="pdb"),
        ("attribute: s2\n\t:ALA\t0.8", "line 2"),
        (TALOS + "3 E 0.5", "line 6"),
        ("SECTION:\t sample information\n", "no section of results"),
    ],
)
def test_refusals_name_the_cause(typed, text, message):
    with pytest.raises(FlexError, match=message):
        load(typed(text))


def test_dynamics_center_errors_are_standard_deviations(typed):
    profile = load(typed(DYNAMICS_CENTER))
    assert (values(profile, "uncertainty"), profile.model) == ({2: 0.2}, "measured at 500.125 MHz")


@pytest.mark.parametrize(("chains", "expected"), [("", [0.9, 0.45]), ("B", [None, 0.45])])
def test_each_copy_of_an_entity_gets_its_chain(chains, expected):
    profile = load(CASES / "homodimer.str", DIMER, chains=chains)
    assert [values(profile, chain=chain).get(10) for chain in "AB"] == expected


def test_two_copies_on_a_monomer():
    profile = load(CASES / "homodimer.str")
    assert values(profile)[10] == 0.9
    assert "no chain is left for molecule 2" in profile.notes[-1]


def test_simulations_of_two_chains(typed):
    restarting = "".join(f"{i} {value}\n" for value in (0.1, 0.2) for i in range(1, 21))
    counting = "".join(f"{i:8.3f} {1 + (i > 20)}\n" for i in range(1, 41))
    for text in (RMSF_XVG + restarting, "#Res AtomicFlx\n" + counting):
        profile = load(typed(text), DIMER)
        assert profile.values.tolist() == [1] * 20 + [2] * 20


def test_cpptraj_counts_residues_whatever_their_numbers(typed):
    count = len(structure_of(IL2))
    rows = [f"{i:8.3f} {i}" for i in range(1, count + 1)]
    profile = load(typed("\n".join(["#Res AtomicFlx", *rows])), IL2)
    assert profile.values.tolist() == list(range(1, count + 1))
    with pytest.raises(FlexError, match="counts residues from 1"):
        load(typed("\n".join(["#Res AtomicFlx", *rows[:-9]])), IL2)


def test_workbook(tmp_path):
    openpyxl = pytest.importorskip("openpyxl")
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    for title, value in (("apo", 0.8), ("holo", 0.9)):
        sheet = book.create_sheet(title)
        for row in (
            ["Table 1"],
            [],
            [None, "Residue", "S²", "err"],
            [None, 2, value],
            [None, 3, None, 0.1],
        ):
            sheet.append(row)
    book.save(tmp_path / "s2.xlsx")
    assert values(load(tmp_path / "s2.xlsx")) == {2: 0.8}
    assert values(load(tmp_path / "s2.xlsx", list="holo")) == {2: 0.9}


def test_a_new_reader_needs_only_its_row(typed):
    def read(source):
        return [Measurements([Record("2", float(source.text[4:]))], RMSF, unit="nm")]

    READERS.append(Reader("made up", lambda source: source.text.startswith("MADE"), read))
    try:
        assert values(load(typed("MADE 0.2"))) == {2: 2}
    finally:
        READERS.pop()


SAMPLES = [RELAX, MODELFREE, DYNAMICS_CENTER, TALOS, RMSF_XVG + "1 0.1\n2 0.2\n1 0.3\n"]
SAMPLES += [
    path.read_text("utf-8")[:900]
    for path in sorted(CASES.glob("*.*"))
    if path.suffix in (".dat", ".defattr")
]
SAMPLES += [
    path.read_text("utf-8")
    for path in sorted(CASES.parent.glob("released/format-1.*"))
    if path.suffix != ".pse"
]
SAMPLES += [star(("a", {"T2_val_units": "s"}, "T2", T2, [(2, "GLU", "N", 8), (3, "GLU", "N", 9)]))]
SAMPLES += [
    "Res  T1 (s)  err  R2  NOE\nE2   0.5  0.1  9  0.7\n",
    "resi,atom,S2\n4,CD1,0.5\n2,N,0.8\n",
]
PIECES = st.sampled_from([*'\t ,;\n"#&-0.²±', "", "1e999", "None", "nan", "9" * 12, "A", "δ"])


@settings(max_examples=600)
@given(
    st.sampled_from(SAMPLES),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 9), PIECES), max_size=4),
)
def test_damaged_files_are_read_or_refused(typed, text, edits):
    for place, length, piece in edits:
        start = int(place * len(text))
        text = text[:start] + piece + text[start + length :]
    try:
        profiles = load_all(typed(text), HELIX)
    except FlexError as error:
        assert len(str(error)) > 20
    else:
        assert np.isfinite(profiles[0].values).any()
        assert not np.isinf(profiles[0].values).any()


@pytest.mark.parametrize(
    ("file", "entry", "request_", "key", "count", "first"),
    [
        ("programs/mfout.singlefield", "1d3z", {}, "s2", 65, 0.796),
        ("programs/mfout.multifield", "2rn2", {}, "s2", 121, 0.601),
        ("programs/mfout.multifield", "2rn2", {"quantity": "r1", "field": 500}, "r1", 100, 1.21),
        ("programs/dynamics_center_NOE.txt", "1d3z", {}, "noe", 69, 0.7014),
        ("programs/dynamics_center_T1.txt", "1d3z", {}, "r1", 69, 2.193154),
        ("programs/dynamics_center_T2.txt", "1d3z", {}, "r2", 69, 5.708196),
        ("s2/raw/bmr4267_3.str", "1dfv", {"quantity": "noe", "field": 600}, "noe", 140, None),
        ("s2/raw/bmr18304_3.str", "hewl-193l_proc", {"list": "2"}, "s2_axis", 52, None),
        ("s2/raw/bmr18304_3.str", "hewl-193l_proc", {"quantity": "s2_axis"}, "s2_axis", 52, None),
    ],
)
def test_real_files(data, file, entry, request_, key, count, first):
    [structure] = (data / "s2" / "structures").glob(f"{entry}.*")
    profile = load(data / file, structure, **request_)
    assert profile.quantity.key == key
    assert len(values(profile)) >= count
    assert first in (None, values(profile).get(2))


@pytest.mark.parametrize("file", ["E1O4K_Data.csv", "tem-1_E104K_800MHz.iter13.par"])
def test_tem1_does_not_paint_lysozyme(data, file):
    with pytest.raises(FlexError, match="do not fit"):
        load(data / "s2" / "raw" / file, data / "s2" / "structures" / "hewl-193l_proc.pdb.gz")
