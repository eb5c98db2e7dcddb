"""S² fitted to relaxation, and derived from shifts."""

import pytest

from flexcore.errors import FlexError
from tests.core.experiment.rates import FIELD, assert_recovered, protein, separate_files, table
from tests.core.experiment.support import HELIX, IL2, load, load_all, star, structure_of, values


def test_known_motions_are_recovered(typed):
    rows = protein()
    s2, exchange, *rates = load_all(typed(table(rows)), IL2, quantity="s2", field=FIELD)
    assert_recovered(s2, rows)
    assert {i: x for i, x in values(exchange).items() if x} == pytest.approx({20: 5}, abs=0.4)
    assert all(0.005 < error < 0.15 for error in values(s2, "uncertainty").values())
    assert float(s2.notes[0].split("tumbling time ")[1].split()[0]) == pytest.approx(8, abs=0.1)
    assert "anisotropic" not in " ".join(s2.notes)
    assert (s2.model, [rate.quantity.key for rate in rates]) == (
        "Lipari-Szabo fit",
        ["noe", "r2", "r1"],
    )


@pytest.mark.parametrize(("anisotropy", "warns"), [(1.3, False), (2.0, True)])
def test_anisotropy_is_no_exchange_and_too_much_is_named(typed, anisotropy, warns):
    rows = protein(anisotropy)
    s2, exchange, *_ = load_all(typed(table(rows)), IL2, quantity="s2", field=FIELD)
    assert_recovered(s2, rows)
    assert [i for i, rate in values(exchange).items() if rate] == [20]
    assert ("too anisotropic" in " ".join(s2.notes)) == warns


def test_several_files_at_once_or_one_by_one(tmp_path):
    rows = protein()
    t1, t2, noe = separate_files(tmp_path, rows)
    assert_recovered(load(tmp_path / "part*.csv", IL2, quantity="s2"), rows)
    assert_recovered(load([t1, t2, noe], IL2, quantity="s2"), rows)
    held = [load(t1, IL2), load(t2, IL2)]
    assert_recovered(load(noe, IL2, quantity="s2", held=held), rows)
    with pytest.raises(FlexError, match="there is no R2"):
        load(noe, IL2, quantity="s2", held=held[:1])


def test_rates_of_unlike_fields_are_not_fitted_together(tmp_path):
    t1, t2, noe = separate_files(tmp_path, protein(), (600, 800, 600))
    with pytest.raises(FlexError, match="600 and 800 MHz"):
        load(noe, IL2, quantity="s2", held=[load(t1, IL2), load(t2, IL2)])


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({}, "field=600"),
        ({"field": 14.1}, "MHz"),
        ({"field": 600, "tumbling": 8e-9}, "in ns"),
        ({"field": 600, "tumbling": 30}, "implies an S²"),
    ],
)
def test_what_a_fit_needs_is_asked_for(typed, request_, message):
    with pytest.raises(FlexError, match=message):
        load(typed(table(protein())), IL2, quantity="s2", **request_)


def test_few_residues_need_the_tumbling_time(typed):
    rows = {i: row for i, row in protein().items() if i in (20, 23)}
    with pytest.raises(FlexError, match="tumbling=8.5"):
        load(typed(table(rows)), IL2, quantity="s2", field=FIELD)
    assert_recovered(load(typed(table(rows)), IL2, quantity="s2", field=FIELD, tumbling=8), rows)


@pytest.mark.parametrize("is_mislabelled", [False, True])
def test_nmrstar_is_fitted_only_when_asked_and_whatever_its_units_claim(typed, is_mislabelled):
    rows = protein()

    def frame(name, category, tag, value, **about):
        cells = [(i, resn, "N", value(*rates)) for i, (resn, _, *rates) in rows.items()]
        about["Spectrometer_frequency_1H"] = FIELD
        return name, about, category, f"Comp_index_ID Comp_ID Atom_ID {tag}", cells

    power = 1 if is_mislabelled else -1
    text = star(
        frame("deposited", "Order_param", "Order_param_val", lambda *_: 0.5),
        frame("t1", "T1", "Val", lambda r1, *_: r1**power, T1_val_units="s"),
        frame("t2", "T2", "T2_val", lambda _, r2, __: r2**power, T2_val_units="s"),
        frame("noe", "Heteronucl_NOE", "Val", lambda *rates: rates[2]),
    )
    assert set(values(load(typed(text), IL2, quantity="s2")).values()) == {0.5}
    assert_recovered(load(typed(text), IL2, quantity="s2", field=FIELD), rows)


@pytest.mark.parametrize("form", ["NMR-STAR", "TALOS", "long", "wide"])
def test_shifts_give_derived_s2(typed, form):
    pytest.importorskip("makeshift")
    coil = {"ALA": 52.5, "GLU": 56.6, "LEU": 55.1, "LYS": 56.2, "SER": 58.3, "GLY": 45.1}
    shifts = [
        (i, name, round(coil.get(name, 55) + 3 * (i <= 10), 1), round(176.6 + 2.5 * (i <= 10), 1))
        for i, name in enumerate(structure_of(HELIX).ids.resn, 1)
    ]
    rows = [(i, name, *pair) for i, name, *two in shifts for pair in zip(("CA", "C"), two)]
    long, wide = (
        "".join(" ".join(map(str, row)) + "\n" for row in part) for part in (rows, shifts)
    )
    text = {
        "NMR-STAR": star(
            ("shifts", {}, "Atom_chem_shift", "Comp_index_ID Comp_ID Atom_ID Val", rows)
        ),
        "TALOS": "VARS RESID RESNAME ATOMNAME SHIFT\n" + long,
        "long": "resi resn atom shift\n" + long,
        "wide": "resi resn CA CO\n" + wide,
    }
    profile = load(typed(text[form]))
    assert (profile.quantity.key, profile.model) == ("s2", "derived from shifts by RCI")
    assert values(profile)[6] > 0.85 > 0.7 > values(profile)[16]


def test_fit_agrees_with_the_depositors(data):
    from training.relaxation import mean_of_groups, scores

    assert mean_of_groups([score for score in scores(data) if not score.caution]) >= 0.87
