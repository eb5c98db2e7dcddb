"""A typed table is what its headings say, and its cells stay under them."""

import pytest

from flexcore.errors import FlexError
from tests.core.experiment.support import IL2, load, load_all, values


@pytest.mark.parametrize(
    ("heading", "cell", "key", "value"),
    [
        ("S²", "0.8", "s2", 0.8),
        ("S^2 (N-H)", "0.8", "s2", 0.8),
        ("Order parameter (S2)", "0.8", "s2", 0.8),
        ("S2_apo", "0.8", "s2", 0.8),
        ("S2 ± error", "0.8 ± 0.1", "s2", 0.8),
        ("RMSF", "1.5", "rmsf", 1.5),
        ("RMSF (Å)", "0.1", "rmsf", 0.1),
        ("RMSF [nm]", "0.15", "rmsf", 1.5),
        ("rmsf_nm", "0.15", "rmsf", 1.5),
        ("Cα RMSF / nm", "0.15", "rmsf", 1.5),
        ("RMSF in Angstrom", "1.5", "rmsf", 1.5),
        ("B-factor (Å²)", "30", "b", 30),
        ("B (nm^2)", "0.3", "b", 30),
        ("pLDDT", "88", "plddt", 88),
        ("{1H}-15N NOE", "-1.2", "noe", -1.2),
        ("hetNOE_600", "0.7", "noe", 0.7),
        ("R1 (s-1)", "1.25", "r1", 1.25),
        ("R₂ (1/s)", "12", "r2", 12),
        ("T1", "0.8", "r1", 1.25),
        ("T1", "800", "r1", 1.25),
        ("T2 (ms)", "80", "r2", 12.5),
        ("T2_s", "0.08", "r2", 12.5),
        ("Rex", "3", "rex", 3),
    ],
)
def test_heading_gives_quantity_and_unit(typed, heading, cell, key, value):
    profile = load(typed(f"Residue,{heading}\n2,{cell}\n3,{cell}"))
    assert (profile.quantity.key, values(profile)) == (key, {2: value, 3: value})


@pytest.mark.parametrize(
    "heading",
    ["ΔS2", "1-S2", "S2f", "S2(s)", "S2 diff", "R2/R1", "log B", "sample B", "CSP", "柔性"],
)
def test_unknown_heading_is_its_own_quantity(typed, heading):
    quantity = load(typed(f"resi,{heading}\n2,0.5\n3,0.6")).quantity
    assert quantity.label.replace(" ", "") == heading.replace(" ", "")
    assert (quantity.ends, quantity.limits) == (("low", "high"), None)


@pytest.mark.parametrize(
    "text",
    [
        "Residue number S2 error\n2 0.83 0.01\n3 0.7 0.02",
        "Residue S2 S2 error\n2 0.83 0.01\n3 0.7 0.02",
        "Res no   Order parameter   fit error\n2   0.83   0.01\n3   0.7   0.02",
        "Res  S2    err   te\n2    0.83  0.01  20\n3    0.7   0.02\n4          0.01  30",
        "# res S2 err te\n   2   0.830   0.010   20\n   3   0.700   0.020   \n   4           0.010   30",
        "res S2 err note\n2 0.83 0.01\n3 0.7 0.02 weak\n4",
        "Res\tte\t\tS2\terr\n2\t1.0000e+02\t0.83\t0.01\n3\t\t\t0.7\t0.02",
        "Residue S2 err\nGlu 2 0.83 0.01\nGlu 3 0.7 0.02",
        "Assignment S2\nE2N-H 0.83 ± 0.01\nE3N-H 0.7 ± 0.02\n?-? 0.5\nE3NE2-HE21 0.1",
        "resi;R2;err;S2;err\n2;9;5;0,83;0,01\n3;9;5;0,7;0,02\nmeasured twice;;;;",
        "resi,dS2,S2,S2 pred\n2,0.01,0.83,0.5\n3,0.02,0.7,0.5\nMean,,0.77,0.5",
        "| Residue | S2 | SD |\n|---|---|---|\n| 2 | 0.83 | 0.01 |\n| 3 | 0.7 | 0.02 |",
        "Res. no. S2 value S2 std dev\n2 0.83 0.01\n3 0.7 0.02",
        "Residue,S2\n2,0.83(1)\n3,0.70(2)",
        ",resi,s2,s2_err\n0,2,0.83,0.01\n1,3,0.7,0.02",
    ],
)
def test_cells_stay_under_their_headings(typed, text):
    profile = load(typed(text))
    assert profile.quantity.key == "s2"
    assert (values(profile), values(profile, "uncertainty")) == (
        {2: 0.83, 3: 0.7},
        {2: 0.01, 3: 0.02},
    )


@pytest.mark.parametrize(
    ("text", "request_", "message"),
    [
        ("2 0.04\n3 0.26", {}, "quantity=rmsf, unit=nm"),
        ("resi,value\n2,0.8\n3,0.7", {}, "nothing says what"),
        ("2 0.04\n3 0.26", {"quantity": "rmsf"}, "unit=A or unit=nm"),
        ("resi,RMSF\n2,0.04\n3,0.26", {}, "unit=A or unit=nm"),
        ("resi,R2\n2,0.08\n3,0.09", {}, "unit=s"),
        ("resi,RMSF\n2,1\n3,2", {"unit": "ms"}, "cannot be in 'ms'"),
        ("resi,RMSF\n2,0.8\n3,0.7", {"quantity": "s2"}, "RMSF but no S²"),
        ("2 1.2 0.1 9.0 0.2", {"quantity": "r1"}, "no headings"),
        ("Res S2 err te\n2 0.83 0.01 20\n3 0.01 20", {}, "line 3 lacks a cell"),
        ("Mean of residue S2 error\n2 0.83 0.01", {}, "no headings|lacks a cell|nothing says"),
        ("resi,S2 apo,S2 holo\n2,0.8,0.9", {}, "S2 apo, S2 holo"),
        ("resi,S2\n2,0.8", {"column": "NOE"}, "its headings are S2"),
        ("resi,rmsf_a,rmsf_b\n2,1,2", {}, "rmsf_a, rmsf_b"),
        ("resi,RMSF (bohr)\n2,1.5", {}, "cannot be in 'bohr'"),
        ("resi,S2,err\n2,0,83\n3,0,7", {}, "decimal points"),
        ("2 0.83 0.01\n3 0.01", {"quantity": "s2"}, "line 2 lacks a cell"),
        ("resi,atom,S2\n2,CA,0.8", {}, "not of backbone amides"),
    ],
)
def test_what_is_in_doubt_is_asked_for(typed, text, request_, message):
    with pytest.raises(FlexError, match=message):
        load(typed(text), **request_)


@pytest.mark.parametrize(
    ("text", "request_", "label", "value"),
    [
        ("2 0.04", {"quantity": "rmsf", "unit": "nm"}, "RMSF (Å)", 0.4),
        ("2 0.04", {"quantity": "RMSF", "unit": "A"}, "RMSF (Å)", 0.04),
        ("  3        0.01\n  2  0.83  0.01", {"quantity": "s2"}, "S²", 0.83),
        ("Residue,B\nE3sc,30\nE2,20\nE2,20", {}, "B (Å²)", 20),
        ("2 500", {"quantity": "t1"}, "R1 (s⁻¹)", 2),
        ("2 7", {"quantity": "kex", "unit": "1/min"}, "kex (1/min)", 7),
        ("resi,T1\n,ms\n2,25", {}, "R1 (s⁻¹)", 40),
        ("resi,B\n2,0.8", {"quantity": "s2", "column": "B"}, "S²", 0.8),
        ("resi,B\n2,0.8", {"quantity": "b_norm"}, "normalised B", 0.8),
        ("resi,S2,RMSF (nm)\n2,0.8,0.1", {"quantity": "rmsf"}, "RMSF (Å)", 1),
        ("resi,S2,RMSF (nm)\n2,0.8,0.1", {"column": "rmsf"}, "RMSF (Å)", 1),
        ("resi,R1 600,R1 800\n2,1.5,1.1", {"field": 800}, "R1 (s⁻¹)", 1.1),
        ("resi,S2,R1\n2,0.8,broad", {}, "S²", 0.8),
    ],
)
def test_the_user_says_what_the_file_does_not(typed, text, request_, label, value):
    profile = load(typed(text), **request_)
    assert (profile.quantity.label, values(profile)) == (label, {2: value})


def test_noe_keeps_its_negative_values_and_low_is_flexible(typed):
    profile = load(typed("resi,NOE\n2,-1.4\n3,0.8\n4,-0.2"), column="NOE")
    assert values(profile) == {2: -1.4, 3: 0.8, 4: -0.2}
    assert profile.flexible()[1:4].tolist() == [True, False, True]
    assert profile.quantity.word == "s2"


def test_rates_load_together_each_with_its_own_errors(typed):
    noe, r2, r1 = load_all(typed("resi T1 err R2 err NOE err\n2 0.5 0.01 9 0.3 0.7 0.05"))
    assert [values(p)[2] for p in (noe, r2, r1)] == [0.7, 9, 2]
    assert [values(p, "uncertainty")[2] for p in (noe, r2, r1)] == [0.05, 0.3, 0.04]


@pytest.mark.parametrize("heading", ["S²", "RMSF (Å)"])
def test_another_encoding_is_named(typed, heading):
    with pytest.raises(FlexError, match="UTF-8 encoding"):
        load(typed(f"Residue,{heading}\n2,0.8", encoding="cp1252"))


def test_a_rate_that_cannot_be_read_is_named(typed):
    path = typed("resi,R1,R2,NOE\n2,weak,9,0.7")
    assert any("left out R1: line 2" in note for note in load(path).notes)
    with pytest.raises(FlexError, match="line 2: cannot read"):
        load(path, quantity="s2", field=600)


def test_column_derived_from_shifts_says_so(typed):
    assert load(typed("resi,RCI S2\n2,0.8")).model == "derived from shifts by RCI"


def test_column_of_predictions_is_no_measurement(typed):
    profile = load(typed("resi,S2,S2 predicted\n2,0.8,0.6"), column="S2 predicted")
    assert (values(profile), profile.origin) == ({2: 0.6}, "loaded prediction")


@pytest.mark.parametrize(
    "rows",
    [
        "resi,atom,S2\n12,CD1,0.1\n24,CD1,0.2\n24,CG2,0.3\n23,CE,0.4",
        "resi,resn,atom,S2axis\n12,LEU,HD1,0.1\n24,ILE,CD,0.2\n24,ILE,HG21,0.3\n23,MET,QE,0.4",
        "Methyl;S²\nL12 δ1;0,1\nI24 δ1;0,2\nI24 γ2;0,3\nM23 ε;0,4",
        "Residue S2axis\nL12 δ1 0.1\nI24 δ 0.2\nI24 γ 0.3\nM23 ε 0.4",
        "Assignment,O2axis\nL12CD1-HD1,0.1\nIle24-CD1,0.2\nI24g2,0.3\nM23e,0.4",
        "Residue,S2 axis\nA/LEU12/MD1,0.1\nA/ILE24/MD,0.2\nA/ILE24/MG,0.3\nA/MET23,0.4",
    ],
)
def test_methyls_however_they_are_spelled(typed, rows):
    profile = load(typed(rows), IL2)
    assert profile.quantity.key == "s2_axis"
    assert values(profile) == {
        (12, "CD1"): 0.1,
        (24, "CD1"): 0.2,
        (24, "CG2"): 0.3,
        (23, "CE"): 0.4,
    }


def test_methyl_without_a_branch_is_both_and_a_methylene_is_none(typed):
    profile = load(typed("resi,atom,S2axis\n12,QD,0.5\n24,CG1,0.3"), IL2)
    assert values(profile) == {(12, "CD1"): 0.5, (12, "CD2"): 0.5}
    assert "ILE24 CG1" in profile.notes[-1]


def test_b_of_each_atom(typed):
    rows = [
        "2,GLU,N,,10",
        "2,GLU,CB,A,20",
        "2,GLU,CB,B,25",
        "2,GLU,HA,,5",
        "3,GLU,N,,30",
        "3,HOH,O,,9",
    ]
    profile = load(typed("\n".join(["resi,resn,name,alt,b", *rows])))
    assert values(profile) == {(2, "N"): 10, (2, "CB"): 20, (3, "N"): 30}
    assert profile.notes == ()
    assert values(load(typed("resi,atom,b\n2,CA,10\n3,CA,20"))) == {2: 10, 3: 20}
