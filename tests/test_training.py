import functools
import gzip
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest
from conftest import DEMO, molecule

from training import download, s2_data
from training.data import read_entry, read_profiles


@pytest.fixture
def server(tmp_path):
    served = tmp_path / "served"
    (served / "bmr1").mkdir(parents=True)
    (served / "1tii.cif.gz").write_bytes(gzip.compress((DEMO / "1tii.pdb").read_bytes()))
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


def test_normalisation_and_folds():
    assert s2_data.normalise(
        np.array([0.4, 0.6, 0.25]), np.array([1, 1, 0], bool)
    ) == pytest.approx([0.688, 1.032, 0.43])
    sets = [type("Set", (), {"name": name, "group": name[0]}) for name in ("a1", "b1", "a2", "c1")]
    seen = s2_data.cross_validate(sets, lambda others: lambda s: [other.name for other in others])
    assert seen["a1"] == seen["a2"] == ["b1", "c1"]


def test_training_loop_learns(monkeypatch):
    pytest.importorskip("torch")
    from training import loop, pool
    from training.examples import Recipe, make_example
    from training.graph_network import GraphNetwork, Shape

    monkeypatch.setattr(pool, "BATCH", 256)
    row = {
        "path": DEMO / "il2.pdb",
        "pdb": "il2",
        "chain": "",
        "coordinates": "entry",
        "resolution": 2,
        "weight": 1,
    }
    example = make_example(read_entry(row), Recipe(noise=0.1, tails=1))
    assert example["loose"].any()
    examples = pool.Pool([[example] * 50])
    network = GraphNetwork(example["nodes"].shape[1], Shape(24, 24, 24, 1, 1))
    loop.fit(network, examples, [1], epochs=3)
    assert loop.score([network.eval()], examples)[0] > 0.7
