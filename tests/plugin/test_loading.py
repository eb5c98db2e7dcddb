"""Loading files, through the command."""

import csv
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pymol import CmdException, cmd

import flexcore
from tests.core.experiment.rates import assert_recovered, protein, separate_files
from tests.plugin.support import ca_values, column, loaded, snapshot

FORMS = {
    "csv": ("resi,resn,s2,s2_err", "{resi},{resn},{s2},0.01"),
    "semicolons": ("Order parameters, 25 C;;\n\nResidue number;AA;S²", "{resi};{one};{comma}\n;;"),
    "tabs": ("Res\tModel\tS2\tS2err\tS2f", "{resi}\t2\t{s2}\t\t0.5"),
    "spaces": ("S2 by residue\n# residue   S^2", "  {resn}{resi}    {s2}"),
    "quoted": ('\ufeff"Residue","No.","S2"', '"{resn}","{resi}.0","{comma}"'),
    "bare": ("", "{resi} {s2} 0.02"),
    "bare with names": ("measured at 600 MHz in the spring", "{one} {resi} {s2}"),
}


def write(path, form="csv", shift=lambda number: number, selection="il2 and resi 6-120"):
    rows = column(f"{selection} and name CA and not resn PRO", "(resv, resn, oneletter)")
    values = {resi: round(0.5 + resi % 41 / 100, 2) for resi, _, _ in rows}
    header, line = FORMS[form]
    lines = [
        line.format(
            resi=shift(resi),
            resn=resn.title(),
            one=one,
            s2=values[resi],
            comma=str(values[resi]).replace(".", ","),
        )
        for resi, resn, one in rows
    ]
    path.write_text("\r\n".join([header, *lines]), encoding="utf-8")
    return values


@pytest.mark.parametrize("form", FORMS)
def test_tables_as_people_save_them(il2, tmp_path, form):
    expected, original = write(tmp_path / "s2.txt", form), column("resi 4")
    quantity = "s2" if form.startswith("bare") else ""
    profile = cmd.flex_load(tmp_path / "s2.txt", il2, quantity=quantity)
    assert (profile.quantity.key, loaded(profile)) == ("s2", expected)
    assert len(set(cmd.get_color_tuple(column("resi 4", "color")[0]))) == 1
    assert column("resi 4") == original


@pytest.mark.parametrize(
    ("shift", "note"),
    [
        (lambda n: n + 17, "offset -17"),
        (lambda n: n - 50, "offset +50"),
        (lambda n: n + 3 * (n > 110), "aligning"),
    ],
)
def test_numbering_is_found_by_sequence(il2, tmp_path, shift, note):
    expected = write(tmp_path / "s2.csv", shift=shift)
    profile = cmd.flex_load(tmp_path / "s2.csv", il2)
    assert loaded(profile) == expected
    assert note in profile.notes[0]


def test_total_row_is_no_residue(il2, tmp_path):
    (tmp_path / "b.csv").write_text("chain,resi,B\n,5,20.5\n,6,30\nTotal,11,50.5\n")
    assert loaded(cmd.flex_load(tmp_path / "b.csv", il2)) == {5: 20.5, 6: 30}


def test_point_mutation_is_left_out_and_named(il2, tmp_path):
    expected = write(tmp_path / "s2.csv")
    cmd.alter("resi 40", "resn = 'TRP'")
    profile = cmd.flex_load(tmp_path / "s2.csv", il2)
    assert loaded(profile) == {resi: value for resi, value in expected.items() if resi != 40}
    assert "LEU40 against TRP40" in profile.notes[0]


def test_other_protein_is_an_error(il2, toxin, tmp_path):
    write(tmp_path / "s2.csv")
    before = snapshot()
    with pytest.raises(CmdException, match="does not match"):
        cmd.flex_load(tmp_path / "s2.csv", toxin)
    with pytest.raises(CmdException, match="does not match"):
        cmd.flex_load(tmp_path / "s2.csv", il2, offset=1)
    assert snapshot() == before


def test_values_go_on_every_copy_of_their_chain(toxin, tmp_path):
    write(tmp_path / "named.csv", selection="chain D")
    profile = cmd.flex_load(tmp_path / "named.csv", toxin)
    assert set(profile.ids.chain[np.isfinite(profile.values)]) == set("DEFGH")
    write(tmp_path / "bare.txt", "bare", selection="chain D")
    with pytest.raises(CmdException, match="select the one chain"):
        cmd.flex_load(tmp_path / "bare.txt", toxin, quantity="s2")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no headings"),
        ("resi,s2\n", "rows below"),
        ("resi,x,z\n5,0.8,1\n6,0.7,2", "column=HEADING"),
        ("resi,s2\n5,0.8\n6,high", "line 3"),
        ("resi,s2\n5,0,8\n6,0,7", "more cells"),
        ("resi,s2,s2\n5,0.8,0.7", "several columns"),
        ("resi,s2\n5,0.8\n5,0.7", "several values"),
        ("resi,s2\n5,80\n6,70", "quantity=b"),
        ("resi,s2\n905,0.8\n906,0.7", "offset=N"),
        ("resi R1 R2 S2\n5 1.1 0.8", "lacks a cell"),
        ('{"format": 3, "quantity": "s2", "residues": []}', "newer"),
        ("data_x\nsave_y\n loop_", "NMR-STAR"),
    ],
)
def test_bad_tables_name_the_cause(il2, tmp_path, text, message):
    (tmp_path / "bad.csv").write_text(text)
    with pytest.raises(CmdException, match=message):
        cmd.flex_load(tmp_path / "bad.csv", il2)


def test_huge_file_is_refused(il2, tmp_path):
    with open(tmp_path / "huge.csv", "wb") as stream:
        stream.truncate(101 * 10**6)
    with pytest.raises(CmdException, match="100 MB"):
        cmd.flex_load(tmp_path / "huge.csv", il2)


PIECES = [
    "resi",
    "resn",
    "s2",
    "value",
    "chain",
    "A",
    "Gly",
    "1",
    "2",
    "3",
    "0.8",
    "1e999",
    "-",
    '"',
    "{",
    "#",
    "save_a",
    "attribute:",
    *",;\t \n\n",
]


@settings(max_examples=400)
@given(
    st.sampled_from(["", "resi,s2\n", "resi resn s2\n"]),
    st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=20),
)
def test_fuzzed_tables_are_read_or_refused(tmp_path, header, pieces):
    if not cmd.get_names():
        cmd.fab("GAG", "pep")
    (tmp_path / "x").write_text(header + "".join(pieces), encoding="utf-8")
    try:
        cmd.flex_load(tmp_path / "x", "pep")
    except CmdException as error:
        assert len(error.message) > 20
    assert np.isfinite(column("pep")).all()


@pytest.mark.parametrize("suffix", ["csv", "tsv", "json", "defattr"])
@pytest.mark.parametrize(
    "paint", ["predict_s2", "predict_b", "predict_b all, scale=1", "flex_feature all, depth"]
)
def test_what_is_saved_loads_back(toxin, tmp_path, suffix, paint):
    cmd.remove("not chain A+D")
    cmd.alter(toxin, "resv -= 5")
    cmd.do(paint)
    expected, path = ca_values(toxin), tmp_path / f"a; 'b', c.{suffix}"
    cmd.flex_save(path, toxin)
    assert flexcore.__version__ in path.read_text()
    cmd.flex_restore()
    assert cmd.flex_load(path, toxin).values == pytest.approx(expected, abs=1e-4)


def test_tables_follow_renaming_and_keep_text_as_text(il2, tmp_path):
    profile = cmd.predict_s2(il2)
    cmd.alter(il2, "segi = '=1+2'; chain = '@'; resv -= 10")
    cmd.set_name(il2, "renamed")
    cmd.flex_save(tmp_path / "x.csv")
    first = next(csv.DictReader((tmp_path / "x.csv").read_text().splitlines()))
    assert list(first.values())[:5] == ["renamed", "'=1+2", "'@", "-6", "SER"]
    assert (first["observable"], first["model"]) == ("0", "network")
    cmd.flex_save(tmp_path / "x.json")
    assert json.loads((tmp_path / "x.json").read_text())["residues"][0]["segi"] == "=1+2"
    assert cmd.flex_load(tmp_path / "x.csv").values == pytest.approx(profile.values, abs=1e-4)


@pytest.mark.parametrize(
    ("raw", "entry", "options"),
    [
        ("bmr6470_3.str", "bmr6470", {}),
        ("bmr18304_3.str", "bmr18304", {}),
        ("bmr26511_3.str", "bmr26511", {"list": 2}),
        ("bmr4267_3.str", "bmr4267", {}),
        ("17226.txt", "bmr17226", {}),
        ("relax_omp_bmrb.star", "omp_relax", {}),
        ("tem-1_E104K_800MHz.iter13.par", "tem1_e104k", {}),
    ],
)
def test_real_files_land_where_the_curated_values_do(data, raw, entry, options):
    from training.datasets.folder import read_rows

    [row] = [row for row in read_rows(data / "s2" / "index.csv") if row["entry"] == entry]
    cmd.load(str(data / "s2" / row["structure_file"]), "prot")
    ours = loaded(cmd.flex_load(data / "s2" / "raw" / raw, f"chain {row['chain']}", **options))
    curated = {
        int(v["resi"]): float(v["s2"]) for v in read_rows(data / "s2" / "values" / f"{entry}.csv")
    }
    shared = sorted(set(ours) & set(curated))
    assert len(shared) >= 0.95 * len(ours) > 0.9 * len(curated)
    assert [ours[resi] for resi in shared] == pytest.approx(
        [curated[resi] for resi in shared], abs=1e-3
    )


def test_real_spreadsheet_gives_its_s2_column(data):
    cmd.load(str(data / "s2" / "structures" / "cath_1m40A00.pdb.gz"), "prot")
    ours = loaded(cmd.flex_load(data / "s2" / "raw" / "E1O4K_Data.csv"))
    assert (len(ours) > 200, ours[28], ours[30]) == (True, 0.839, 0.97)


def test_other_lists_are_named(data):
    cmd.load(str(data / "s2" / "structures" / "1d3z.pdb.gz"), "ubq")
    assert "2 (S2_parameters_2)" in cmd.flex_load(data / "s2" / "raw" / "bmr6470_3.str").notes[0]
    with pytest.raises(CmdException, match="no list '9'"):
        cmd.flex_load(data / "s2" / "raw" / "bmr6470_3.str", list=9)


def test_unit_is_asked_for_and_taken(il2, tmp_path):
    (tmp_path / "bare.txt").write_text("10 0.04\n11 0.26\n")
    before = snapshot()
    with pytest.raises(CmdException, match="quantity=rmsf, unit=nm"):
        cmd.flex_load(tmp_path / "bare.txt")
    assert snapshot() == before
    cmd.do(f"flex_load {tmp_path / 'bare.txt'}, quantity=rmsf, unit=nm")
    assert ca_values("resi 10+11") == pytest.approx([0.4, 2.6])


def test_low_noe_is_warm_and_is_scored_against_predicted_s2(il2, tmp_path):
    s2 = loaded(cmd.predict_s2(il2, "contact", color=0))
    rows = [f"{resi},{4 * value - 2.9:.4f}" for resi, value in s2.items()]
    (tmp_path / "noe.csv").write_text("\n".join(["resi,NOE", *rows]))
    cmd.flex_load(tmp_path / "noe.csv")
    red, _, blue = cmd.get_color_tuple(column(f"resi {min(s2, key=s2.get)}", "color")[0])
    assert red > blue
    assert cmd.flex_compare(il2, "contact").r == pytest.approx(1, abs=1e-4)


def test_rates_loaded_one_by_one_are_fitted_even_after_a_saved_session(il2, tmp_path, capsys):
    rows = protein()
    t1, t2, noe = separate_files(tmp_path, rows)
    cmd.flex_load(t1)
    cmd.flex_load(t2)
    cmd.save(str(tmp_path / "rates.pse"))
    cmd.load(str(tmp_path / "rates.pse"))
    assert_recovered(cmd.flex_load(noe, quantity="s2", quiet=0), rows)
    assert "tumbling time" in capsys.readouterr().out
    cmd.flex_save(tmp_path / "rex.csv", result="rex")
    assert loaded(cmd.flex_load(tmp_path / "rex.csv"))[20] == pytest.approx(5, abs=0.4)
    assert_recovered(cmd.flex_load(tmp_path / "part*.csv", quantity="s2"), rows)


def test_methyls_are_painted_on_their_carbons_alone(il2, tmp_path):
    (tmp_path / "methyls.csv").write_text("Methyl,S2axis\nL12 δ1,0.25\nI24 δ1,0.5\n", "utf-8")
    others = "not (resi 12+24 and name CD1) and not hydro"
    before = column(others)
    cmd.flex_load(tmp_path / "methyls.csv")
    assert (column("resi 12+24 and name CD1"), column(others)) == ([0.25, 0.5], before)


def test_saved_prediction_is_not_scored_as_a_measurement(il2, tmp_path, capsys):
    cmd.predict_s2(il2, "contact")
    cmd.flex_save(tmp_path / "x.defattr")
    assert cmd.flex_load(tmp_path / "x.defattr", quiet=0).origin == "loaded prediction"
    assert "saved prediction by contact" in capsys.readouterr().out


def test_own_quantity_keeps_its_name_through_a_session(il2, tmp_path):
    (tmp_path / "x.csv").write_text("resi,HX rate (1/min)\n10,3\n11,4\n")
    quantity = cmd.flex_load(tmp_path / "x.csv").quantity
    cmd.save(str(tmp_path / "x.pse"))
    cmd.load(str(tmp_path / "x.pse"))
    cmd.flex_save(tmp_path / "y.json")
    assert cmd.flex_load(tmp_path / "y.json").quantity == quantity
    assert quantity.label == "HX rate (1/min)"


def test_sequence_that_fits_twice_is_not_guessed(tmp_path):
    cmd.fab("ACDEFGHIK" * 2, "repeat", ss=1)
    rows = column("resi 1-8 and name CA", "f'{resv + 100},{resn},0.8'")
    (tmp_path / "s2.csv").write_text("\n".join(["resi,resn,s2", *rows]))
    with pytest.raises(CmdException, match="several places"):
        cmd.flex_load(tmp_path / "s2.csv")
    assert cmd.flex_load(tmp_path / "s2.csv", offset=-91).values[9:17] == pytest.approx(0.8)
