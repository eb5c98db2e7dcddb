import gemmi
import pytest

import flexcore
from flexcore.errors import FlexError
from flexcore.io.structures import is_structure_name, parse_structure
from tests.support import CASES

HELIX = (CASES / "helix.pdb").read_bytes()
EXPECTED = flexcore.predict_s2(CASES / "helix.pdb").values


def as_mmcif(without="", chain="A"):
    parsed = gemmi.read_pdb_string(HELIX.decode())
    parsed.setup_entities()
    parsed[0][0].name = chain
    document = parsed.make_mmcif_document()
    if without:
        document[0].find_mmcif_category("_atom_site.").loop.remove_column(f"_atom_site.{without}")
    return parse_structure(document.as_string().encode(), "made")


def test_the_least_mmcif_file_is_read():
    assert flexcore.predict_s2(CASES / "no-alt-id.cif").values == pytest.approx(EXPECTED)


@pytest.mark.parametrize("column", ["id", "type_symbol", "label_alt_id", "label_asym_id"])
def test_columns_that_are_not_needed_may_be_missing(column):
    assert flexcore.predict_s2(as_mmcif(column)).values == pytest.approx(EXPECTED)


@pytest.mark.parametrize("column", ["Cartn_y", "label_atom_id", "label_comp_id"])
def test_a_needed_column_is_named(column):
    with pytest.raises(FlexError, match=column):
        as_mmcif(column)


def test_a_long_chain_id_is_kept():
    assert set(flexcore.predict_s2(as_mmcif(chain="LongChain1")).ids.chain) == {"LongChain1"}


def test_four_letter_residue_names_are_not_read_into_the_chain_id():
    ids = flexcore.predict_s2(parse_structure(HELIX.replace(b"GLU A", b"GLUHA"), "made")).ids
    assert set(ids.chain) == {"A"}
    assert ids.resn[1] == "GLUH"
    ids = flexcore.predict_s2(parse_structure(HELIX.replace(b" A  ", b"XA  "), "made")).ids
    assert set(ids.chain) == {"XA"}


def test_names_of_structure_files():
    assert all(map(is_structure_name, ["a.pdb", "a.CIF.gz", "a.pdb1", "a.PDB12.gz"]))
    assert not any(map(is_structure_name, ["a.pdbqt", "a.csv", "pdb1"]))
