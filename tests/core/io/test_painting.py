"""Structure files with a prediction in the B column."""

import gzip

import numpy as np
import pytest

import flexcore
from flexcore.cli.main import main
from flexcore.io import painting
from flexcore.io.structures import parse_structure
from tests.support import CASES, pdb_bytes

HELIX = (CASES / "helix.pdb").read_bytes()
ATOMS = [line for line in HELIX.splitlines(True) if line.startswith(b"ATOM")]
WATER = b"ATOM    999  OH2 TIP3    1     -28.430 -30.303 -33.703  1.00 12.34      SOLV\n"


@pytest.fixture
def write(tmp_path, capsys):
    """Run the command on a file's content. Returns the output's content, or the complaint."""

    def run(content, name, form, *arguments):
        source, out = tmp_path / name, tmp_path / f"out{len(list(tmp_path.iterdir()))}"
        source.write_bytes(content)
        if main(["predict", str(source), "-o", str(out), "-f", form, *arguments]):
            return capsys.readouterr().err
        [output] = out.glob(f"*.{form}")
        return output.read_bytes()

    return run


def parsed(content):
    return parse_structure(content, "").parsed


def as_cif(content):
    structure = parsed(content)
    structure.setup_entities()
    return structure.make_mmcif_document().as_string().encode()


def b_by_residue(content, model=0):
    """The distinct B values of each amino acid."""
    residues = (r for chain in parsed(content)[model] for r in chain if r.find_atom("CA", "*"))
    return [sorted({round(atom.b_iso, 3) for atom in residue}) for residue in residues]


def helix_s2():
    values = flexcore.predict_s2(CASES / "helix.pdb").values
    return [[pytest.approx(value, abs=0.006)] for value in values]


def without_b(content):
    lines = content.splitlines(True)
    lines = [l for l in lines if not l.startswith((b"ANISOU", b"REMARK  99 pymol-flex"))]
    return [l[:60] + l[66:] if l.startswith((b"ATOM", b"HETATM")) else l for l in lines]


def without_b_in_cif(content):
    lines = [line.split() for line in content.splitlines() if b"# pymol-flex" not in line]
    tags = [words[0] for words in lines if words and words[0].startswith(b"_atom_site.")]
    column = tags.index(b"_atom_site.B_iso_or_equiv")
    return [w[:column] + w[column + 1 :] if w[:1] in ([b"ATOM"], [b"HETATM"]) else w for w in lines]


def test_a_deposited_pdb_file_changes_only_in_b(write):
    source = pdb_bytes("1tii")
    written = write(source, "toxin.pdb", "pdb")
    assert b"CONECT" in source
    assert without_b(written) == without_b(source)
    assert written.count(b"REMARK  99 pymol-flex") == 1
    remarks = [int(line[6:10]) for line in written.splitlines() if line.startswith(b"REMARK")]
    assert remarks == sorted(remarks)
    assert max(map(max, b_by_residue(written))) <= 1


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_odd_records_are_kept_byte_for_byte(write, newline):
    anisou = b"ANISOU" + ATOMS[0][6:28] + b"    100    100    100      0      0      0\n"
    scattered = [ATOMS[0], anisou, *ATOMS[2:], ATOMS[1]]  # the first C-alpha comes last
    lines = [b"COMPND    caf\xe9\n", *scattered, b"TER\n", WATER, b"CONECT    1    2\nEND\n", WATER]
    source = b"".join(lines).replace(b"\n", newline)
    written = write(source, "odd.pdb", "pdb")
    assert without_b(written) == without_b(source)
    assert written.count(WATER.replace(b"\n", newline)) == 2
    assert b"ANISOU" not in written
    assert written.count(newline) == written.count(b"\n")
    assert b_by_residue(written) == helix_s2()


def test_records_are_found_when_there_are_more_than_the_column_can_number(write, monkeypatch):
    monkeypatch.setattr(painting, "_DIGITS", 1)
    assert b_by_residue(write(HELIX, "helix.pdb", "pdb")) == helix_s2()


def test_records_that_end_at_the_coordinates_get_a_b_column(write):
    written = write(b"".join(line[:54] + b"\n" for line in ATOMS), "short.pdb", "pdb")
    assert b_by_residue(written) == helix_s2()
    assert {site.atom.occ for site in parsed(written)[0].all()} == {1}


def test_one_state_is_painted_alone(write):
    models = (b"MODEL     %4d\n%bENDMDL\n" % (n, b"".join(ATOMS)) for n in (1, 2, 3))
    source = b"".join(models)
    written = write(source, "three.pdb", "pdb", "--state", "2")
    assert b_by_residue(written, 1) == helix_s2()
    assert b_by_residue(written, 0) == b_by_residue(written, 2) == b_by_residue(source)
    assert b_by_residue(write(source, "three.pdb", "pdb"), 2) == helix_s2()


@pytest.mark.parametrize("form", ["pdb", "cif"])
def test_a_painted_file_has_one_remark_however_often_it_is_painted(write, form):
    twice = write(write(HELIX, "helix.pdb", form), f"once.{form}", form, "-q", "b")
    [remark] = [line for line in twice.splitlines() if b"pymol-flex" in line]
    assert b"b_norm, predicted by network" in remark


def test_an_mmcif_file_changes_only_in_b(write):
    notes = b"loop_\n_own.a\n_own.b\n'it's' \"x y\"\n;loop_\n_atom_site.id\n;\n2 # so\n"
    source = b"# Terms of use\n" + as_cif(HELIX) + notes
    source = source.replace(b"\nATOM 9 ", b"\n# a comment in the table\nATOM 9 ")
    written = write(source, "helix.cif", "cif")
    assert without_b_in_cif(written) == without_b_in_cif(source)
    assert written.endswith(notes)
    assert b_by_residue(written) == helix_s2()


@pytest.mark.parametrize(
    "table",
    [
        b"loop_\n_atom_site_anisotrop.id\n_atom_site_anisotrop.U[1][1]\n1 0.1\n2\n0.2\n",
        b"_atom_site_anisotrop.id 1\n_atom_site_anisotrop.U[1][1]\n0.1\n",
    ],
)
def test_anisotropic_b_is_dropped_from_mmcif(write, table):
    source, after = as_cif(HELIX), b"_own.tag 'caf\xe9 kept'\n"
    written = write(source + table + after, "helix.cif", "cif")
    assert without_b_in_cif(written) == without_b_in_cif(source + after)


def test_an_mmcif_file_without_b_gets_the_column(write):
    source = (CASES / "no-alt-id.cif").read_bytes()
    written = write(source, "bare.cif", "cif")
    assert b_by_residue(written) == helix_s2()
    assert b"ATOM 1 N N SER A 1 1.618 1.139 -15.291 A 0." in written


def test_each_format_is_converted_to_the_other(write):
    assert b_by_residue(write(as_cif(HELIX), "helix.cif", "pdb")) == helix_s2()
    written = write(b"".join(ATOMS) + WATER, "helix.pdb", "cif")
    assert b_by_residue(written) == helix_s2()
    assert parsed(written)[0][-1][-1].name == "TIP3"


@pytest.mark.parametrize("chain", ["AB", "AAA", "LongChain1"])
def test_a_chain_id_that_a_pdb_file_cannot_hold_is_refused(write, chain):
    structure = parsed(as_cif(HELIX))
    structure[0][0].name = chain
    source = structure.make_mmcif_document().as_string().encode()
    complaint = write(source, "long.cif", "pdb")
    assert f"the chain id {chain!r} is too long for a PDB file; use --format cif" in complaint
    assert b_by_residue(write(source, "long.cif", "cif")) == helix_s2()


@pytest.mark.parametrize(
    "name",
    [
        *("1A8O.pdb", "pdb1ejg.pdb", "pdb1tw7_step3_charmm2namd.pdb", "noChainNameTerRecords.pdb"),
        *("1LCD.cif", "4ZHL.cif", "3JQH.cif", "NRAS_BRAF_GDP_model_0.cif"),
    ],
)
def test_files_as_users_bring_them_change_only_in_b(data, write, name):
    source, form = gzip.decompress((data / "inputs" / f"{name}.gz").read_bytes()), name[-3:]
    written = write(source, name, form)
    stripped = without_b if form == "pdb" else without_b_in_cif
    assert stripped(written) == stripped(source)
    assert np.median(np.concatenate(b_by_residue(written))) < 1
