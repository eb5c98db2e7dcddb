import functools
import gzip
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from tests.support import molecule, pdb_bytes
from training import download
from training.datasets import s2 as s2_data
from training.datasets.xray import read_profiles


@pytest.fixture
def server(tmp_path):
    served = tmp_path / "served"
    (served / "bmr1").mkdir(parents=True)
    (served / "1tii.cif.gz").write_bytes(gzip.compress(pdb_bytes("1tii")))
    ids = molecule("1tii").structure.ids
    rows = "".join(
        f"{i + 1} {resn} N {0.6 + i / 400}\n" for i, resn in enumerate(ids.resn[ids.chain == "D"])
    )
    tags = "".join(
        f"_Order_param.{tag}\n"
        for tag in ("Comp_index_ID", "Comp_ID", "Atom_ID", "Order_param_val")
    )
    star = f"data_1\nsave_s2\n_List.Sf_category order_parameters\nloop_\n{tags}{rows}stop_\nsave_\n"
    (served / "bmr1" / "bmr1_3.str").write_text(star)
    with HTTPServer(
        ("127.0.0.1", 0), functools.partial(SimpleHTTPRequestHandler, directory=served)
    ) as http:
        threading.Thread(target=http.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{http.server_port}"
        http.shutdown()


def test_download_makes_a_folder_that_training_reads(server, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (tmp_path / "xray.csv").write_text("pdb,chain,split\n1tii,D,valid\n9zzz,A,valid\n")
    header = "entry,group,caution,pdb,chain,context_chains,structure_kind,bmrb_id,list,s_oppe_r"
    (tmp_path / "s2.csv").write_text(f"{header}\none,g,0,1tii,D,D E,xray,1,s2,\n")
    data = tmp_path / "data"
    options = ["--lists", str(tmp_path), "--rcsb", server, "--bmrb", server, "--only", "xray", "s2"]
    assert download.main([str(data), *options]) == 1  # 9zzz is not there
    assert [len(record["b"]) for record in read_profiles(data, "valid")] == [98]
    [measured] = s2_data.read_sets(data)
    assert measured.measured == pytest.approx(0.6 + measured.rows / 400)
    assert len(measured.states[0]) == 196
