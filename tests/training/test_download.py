"""Downloads from a server on this machine that fails as real ones do."""

import gzip
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

from tests.support import CASES, molecule, pdb_bytes
from training import download
from training.datasets import fetching
from training.datasets import s2 as s2_data
from training.datasets.folder import LISTS, read_rows
from training.datasets.xray import labelled_molecule, read_chains, read_entry, structure_rows

XRAY = "pdb,chain,split,family,resolution,coordinates,begin,end"
S2 = "entry,group,caution,pdb,chain,context_chains,structure_kind,bmrb_id,list,s_oppe_r"
PAGE = b"<html><body>We will be back soon</body></html>"
FAULTS = ["cut", "cut, of no stated length", "page", "empty", "status 503", "hang up"]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        content, faults = self.server.files.get(self.path), self.server.faults.get(self.path)
        fault = faults.pop() if faults else ""
        if content is None or fault == "status 503":
            return self.send_error(503 if fault else 404)
        if fault == "hang up":
            return
        content = {"page": PAGE, "empty": b""}.get(fault, content)
        self.send_response(200)
        if fault != "cut, of no stated length":
            self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content[: len(content) // 2] if fault.startswith("cut") else content)

    def log_message(self, *_):
        pass


def star_of_chain_d():
    ids = molecule("1tii").structure.ids
    names = ids.resn[ids.chain == "D"]
    rows = "".join(f"{i + 1} {resn} N {0.6 + i / 400}\n" for i, resn in enumerate(names))
    tags = ("Comp_index_ID", "Comp_ID", "Atom_ID", "Order_param_val")
    loop = "loop_\n" + "".join(f"_Order_param.{tag}\n" for tag in tags) + f"{rows}stop_\n"
    return f"data_1\nsave_s2\n_List.Sf_category order_parameters\n{loop}save_\n".encode()


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(fetching, "PAUSES", (0, 0, 0))
    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        http.files = {
            "/1tii.cif.gz": gzip.compress(pdb_bytes("1tii"), 1),
            "/bmr1/bmr1_3.str": star_of_chain_d(),
        }
        http.faults, http.asked = {}, []
        threading.Thread(target=http.serve_forever, args=[0.01], daemon=True).start()
        yield http
        http.shutdown()


@pytest.fixture
def run(server, tmp_path):
    """Download one set, whose list has these lines, into tmp_path."""

    def run(name, *lines):
        (tmp_path / f"{name}.csv").write_text("\n".join(lines))
        url = f"http://127.0.0.1:{server.server_port}"
        options = ["--lists", str(tmp_path), "--rcsb", url, "--bmrb", url, "--only", name]
        return download.main([str(tmp_path), *options])

    return run


def letters(chain):
    structure = molecule("1tii").structure
    return "".join(structure.letters[structure.ids.chain == chain])


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_tried_again(server, run, tmp_path, fault):
    server.faults = {path: [fault] for path in server.files}
    assert run("s2", S2, "one,g,0,1tii,D,D E,xray,1,s2,") == 0
    [measured] = s2_data.read_sets(tmp_path)
    assert measured.measured == pytest.approx(0.6 + measured.rows / 400)
    assert len(measured.states[0]) == 196


@pytest.mark.parametrize("fault", FAULTS)
def test_a_lasting_fault_leaves_no_file_and_the_next_run_resumes(server, run, tmp_path, fault):
    helix = gzip.compress((CASES / "helix.pdb").read_bytes())
    server.files = {"/1aaa.cif.gz": helix, "/2bbb.cif.gz": helix}
    server.faults = {"/1aaa.cif.gz": [fault] * 3}
    assert run("set364", "pdb", "1aaa", "2bbb") == 1
    assert [path.name for path in (tmp_path / "set364").iterdir()] == ["2bbb.cif.gz"]
    server.asked.clear()
    assert run("set364", "pdb", "1aaa", "2bbb") == 0
    assert server.asked == ["/1aaa.cif.gz"]


def test_a_page_that_an_earlier_run_kept_is_replaced(server, run, tmp_path):
    (tmp_path / "set364").mkdir()
    (tmp_path / "set364" / "1tii.cif.gz").write_bytes(PAGE)
    assert run("set364", "pdb", "1tii") == 0
    assert (tmp_path / "set364" / "1tii.cif.gz").read_bytes() == server.files["/1tii.cif.gz"]


def test_a_server_that_is_down_ends_the_run(server, run, capsys):
    server.faults = {"/1tii.cif.gz": ["status 503"] * 999}
    assert run("set364", "pdb", *["1tii"] * 99) == 2
    assert len(server.asked) == 3 * download.MOST_UNAVAILABLE
    assert "seems to be down" in capsys.readouterr().err


def test_what_is_fetched_is_labelled_as_what_it_is(server, run, tmp_path):
    a, d = letters("A"), letters("D")
    without_a_residue = a[:5] + a[6:13]
    status = run(
        "xray",
        XRAY,
        "1tii,D,valid,1,2.2,chain,,",
        f"1tii,,valid,2,2.2,partial,{without_a_residue},{a[-12:]}",
        f"1tii,E,valid,3,2.2,none,{d[20:32]},{d[58:70]}",
        f"1tii,,valid,4,2.2,partial,{'W' * 12},{a[-12:]}",
        "9zzz,A,valid,5,2.2,entry,,",
    )
    assert (status, server.asked) == (1, ["/1tii.cif.gz", "/9zzz.cif.gz"])
    chains = [(c.chain, c.sequence, c.family) for c in read_chains(tmp_path, "valid")]
    assert chains == [("D", d, "1"), ("A", a, "2"), ("E", d[20:70], "3")]
    rows = structure_rows(tmp_path, "valid")
    assert [read_entry(row).coordinates for row in rows] == ["entry", "entry"]
    assert [labelled_molecule(row)[1].sum() for row in rows] == [len(d), len(a)]


def test_unobserved_residues_are_no_labels(server, run, tmp_path):
    first_three = rb"(?m)^(ATOM.{17}D   [123] .{27}).{6}"
    source = re.sub(first_three, rb"\1  0.00", pdb_bytes("1tii"))
    server.files["/1tii.cif.gz"] = gzip.compress(source, 1)
    assert run("xray", XRAY, "1tii,D,valid,1,2.2,entry,,") == 0
    [chain], [row] = read_chains(tmp_path, "valid"), structure_rows(tmp_path, "valid")
    assert chain.sequence == letters("D")[3:]
    source, own = labelled_molecule(row)
    assert np.corrcoef(source.b[own], chain.z)[0, 1] == pytest.approx(1)


@pytest.mark.parametrize("name", ["bmr6470", "bmr4267", "bmr18304", "bmr26511"])
def test_real_entries_give_the_reference_values(data, server, run, tmp_path, name):
    [row] = [row for row in read_rows(LISTS / "s2.csv") if row["entry"] == name]
    [reference] = [row for row in read_rows(data / "s2" / "index.csv") if row["entry"] == name]
    server.files = {
        f"/{row['pdb']}.cif.gz": (data / "s2" / reference["structure_file"]).read_bytes(),
        f"/{name}/{name}_3.str": (data / "s2" / "raw" / f"{name}_3.str").read_bytes(),
    }
    assert run("s2", ",".join(row), ",".join(row.values())) == 0
    ours, theirs = (
        {
            (r["chain"], r["resi"]): float(r["s2"])
            for r in read_rows(f / "s2/values" / f"{name}.csv")
        }
        for f in (tmp_path, data)
    )
    assert ours == pytest.approx(theirs, abs=1e-3)


def test_a_folder_of_other_data_is_left_alone(run, tmp_path):
    (tmp_path / "xray").mkdir()
    (tmp_path / "xray" / "valid.jsonl").write_text('{"pdb": "1abc"}\n')
    assert run("xray", XRAY, "1tii,D,valid,1,2.2,chain,,") == 2
    assert (tmp_path / "xray" / "valid.jsonl").read_text() == '{"pdb": "1abc"}\n'


def test_every_listed_chain_can_be_found():
    assert all(row["chain"] or row["begin"] for row in read_rows(LISTS / "xray.csv"))
