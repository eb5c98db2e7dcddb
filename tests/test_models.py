"""The shipped models: their accuracy, their limits, and their twins in training."""

import os
from dataclasses import replace

import numpy as np
import pytest
from conftest import ROOT, molecule
from hypothesis import given
from hypothesis import strategies as st
from pymol import CmdException, cmd

import flexcore
from flexcore import FlexError
from flexcore.atoms import Atoms
from flexcore.io.fasta import read_fasta
from flexcore.models import network, network_s2, sequence_network, svr, weights
from flexcore.molecule import Molecule
from flexcore.sequences import codes
from training import perceptron, s2_data, score
from training.data import read_chains, structure_rows

IL2 = molecule("il2")
SEQUENCE = IL2.structure.sequences()[0][1]


def test_weights_are_small():
    assert sum(path.stat().st_size for path in (ROOT / "flexcore" / "weights").iterdir()) < 15e6


def as_torch(twin, parameters):
    import torch

    twin.load_state_dict({k: torch.from_numpy(v.T.copy()) for k, v in parameters.items()})
    return lambda batch: (
        twin.eval()({k: torch.as_tensor(v) for k, v in batch.items()})[0].detach().numpy()
    )


def test_structure_network_equals_its_torch_twin():
    pytest.importorskip("torch")
    from flexcore.features.graph import chain_features, edge_features
    from training.graph_network import GraphNetwork, Shape

    source, parameters = molecule("1tii"), weights.load("structure")
    structure = source.structure
    trunk = network.run_trunk(parameters, structure, source.crystal())
    example = {k: getattr(trunk.graph, k) for k in ("nodes", "neighbour", "weight", "relation")}
    example.update(
        edges=edge_features(trunk.graph, slice(None)),
        packing=trunk.graph.packing.astype("f"),
        place=chain_features(structure, trunk.graph),
        chain=np.searchsorted(structure.chain, structure.chain),
        conditions=np.zeros((len(structure), 3), "f"),
    )
    expected = as_torch(GraphNetwork(trunk.graph.nodes.shape[1], Shape()), parameters)(example)
    ours = network.chain_outputs(parameters, structure, trunk)
    assert ours == pytest.approx(np.c_[expected[:, 0], np.exp(expected[:, -1])], abs=1e-4)
    assert network.local_outputs(parameters, trunk) == pytest.approx(expected[:, 2:-1], abs=1e-4)


@pytest.mark.parametrize(("name", "depth", "inputs"), [("sequence", 10, 0), ("esm", 4, 1280)])
def test_sequence_networks_equal_their_torch_twins(name, depth, inputs):
    pytest.importorskip("torch")
    from training.data import Chain
    from training.sequence_net import _with_gap, example
    from training.sequence_network import SequenceNetwork

    size = len(SEQUENCE)
    parameters = {k[2:]: v for k, v in weights.load(name).items() if k.startswith("0/")}
    batch = example(
        Chain("", "", SEQUENCE, np.arange(size), ""), codes(SEQUENCE)[:, None], np.zeros(size), 1
    )
    embedding = np.random.default_rng(0).normal(size=(size, inputs)).astype("f") if inputs else None
    batch["chain"] = batch["chain"].astype(int)
    if inputs:
        batch["embedding"] = _with_gap(sequence_network.rms_scaled(embedding))
    twin = SequenceNetwork(96, depth, len(parameters["out.bias"]), 0, embedding=inputs)
    expected = as_torch(twin, parameters)(batch)[:size]
    ours = sequence_network.run(parameters, SEQUENCE, embedding)
    assert ours == pytest.approx(np.c_[expected[:, 0], np.exp(expected[:, -1])], abs=1e-4)


def test_svr_equals_libsvm_on_the_papers_540_inputs():
    from sklearn.svm import NuSVR

    from training import svr as fitting

    windows, z = svr.windows(SEQUENCE, 15), IL2.b / IL2.b.std()
    unseen = svr.windows(SEQUENCE[::-1] + "X", 15)
    inputs = [svr.ENCODING[w].reshape(len(w), 540) for w in (windows, unseen)]
    libsvm = NuSVR(nu=fitting.NU, C=4, gamma=0.001, tol=fitting.TOLERANCE).fit(inputs[0], z)
    ours = svr.Machine(fitting.mean_machine([fitting.fit(windows, z, 4, 0.001)] * 2))
    assert ours(unseen) == pytest.approx(libsvm.predict(inputs[1]), abs=1e-5)


def test_forest_equals_scikit_learn():
    from sklearn.ensemble import ExtraTreesRegressor

    from training.s2_head import flattened

    x = np.random.default_rng(0).normal(size=(600, 5)).astype("f")
    trees = ExtraTreesRegressor(7, max_depth=9, min_samples_leaf=4, random_state=0).fit(
        x[:300], x[:300, 0] ** 2
    )
    assert network_s2.forest(flattened(trees), x) == pytest.approx(trees.predict(x), abs=1e-5)


@pytest.mark.parametrize("hidden", [1, 3])
def test_levenberg_marquardt_recovers_a_network(hidden):
    x = np.random.default_rng(0).random((2000, 6))
    y = perceptron.feed_forward(perceptron.TABLE_4, x)
    fitted = perceptron.levenberg_marquardt(x, y, np.full(len(x), 100.0), hidden)
    assert perceptron.feed_forward(fitted, x) == pytest.approx(y, abs=0.01)


def test_s2_accuracy(data):
    from training.s2_head import HeadFitter

    sets = s2_data.read_sets(data)

    def r(predicted):
        return s2_data.by_group(sets, lambda s: s2_data.metrics(s, predicted[s.name])[0]).mean()

    firsts = {s.name: flexcore.predict_s2(s.molecule(first_only=True), "contact") for s in sets}
    assert r({s.name: firsts[s.name].values[s.rows] for s in sets}) == pytest.approx(
        0.494, abs=0.005
    )
    model = perceptron.Perceptron(sets)
    refitted = r(s2_data.cross_validate(sets, model.fit))
    assert refitted >= 0.565
    assert r({s.name: model.predictor(perceptron.TABLE_4)(s) for s in sets}) == pytest.approx(
        refitted, abs=0.015
    )
    held_out = s2_data.cross_validate(sets, HeadFitter(sets, "atoms").fit, folds=3)
    assert r({name: rows[0] for name, rows in held_out.items()}) > refitted + 0.02


def test_b_accuracy_and_bands(xray):
    rows = structure_rows(xray, "test")[::4]
    scores = []
    for row in rows:
        source, own = score.labelled_molecule(row)
        scores.append(
            score._scored(
                flexcore.predict_b(source), score.normalised(source.b, source.structure.chain), own
            )
        )
    r, inside, total = np.transpose(scores)
    assert r.mean() > 0.74
    assert 0.75 < inside.sum() / total.sum() < 0.85
    chains = read_chains(xray, "test")[::2]
    for model, floor in (("svr", 0.45), ("sequence", 0.5)):
        assert (
            np.mean(
                [
                    score.pearson(flexcore.predict_sequence(c.sequence, model).values, c.z)
                    for c in chains
                ]
            )
            > floor
        )


@pytest.mark.parametrize("torsions", [(-75, 145), (-120, 130), (180, 180)])
def test_long_tails_and_linkers_are_flexible_from_end_to_end(il2, torsions):
    cmd.fab("GSEKTPAQNDSLGESAKRTQPEDNGSAVKETSQGPDAESKNTGLQSEAPK", "tail", resi=134, ss=3)
    cmd.remove("hydro or name OXT")
    for resi in range(135, 183):
        at = [
            f"tail and resi {resi + k} and name {n}"
            for k, n in ((-1, "C"), (0, "N"), (0, "CA"), (0, "C"), (1, "N"))
        ]
        if not cmd.count_atoms(f"{at[1]} and resn PRO"):
            cmd.set_dihedral(*at[:4], torsions[0])
        cmd.set_dihedral(*at[1:], torsions[1])
    cmd.unpick()

    def attach(moving, joint, end, fixed, far):
        from scipy.spatial.transform import Rotation

        xyz, start, anchor = (
            cmd.get_coords(moving),
            cmd.get_coords(joint)[0],
            cmd.get_coords(fixed)[0],
        )
        outwards = anchor - cmd.get_coords(far).mean(0)
        outwards /= np.linalg.norm(outwards)
        turn = Rotation.align_vectors([outwards], [cmd.get_coords(end).mean(0) - start])[0]
        cmd.load_coords(turn.apply(xyz - start) + anchor + 1.33 * outwards, moving)

    attach("tail", "tail and resi 134 and name N", "tail", "il2 and resi 133 and name C", il2)
    cmd.create("tailed", "il2 or tail")
    cmd.create("second", il2)
    cmd.alter("second", "resv += 180")
    attach(
        "second", "second and resi 184 and name N", "second", "tail and resi 183 and name C", "tail"
    )
    cmd.create("linked", "tailed or second")
    for name in ("tailed", "linked"):
        loose = f"{name} and resi 138-179"
        assert cmd.predict_s2(loose).values.max() < 0.5
        assert cmd.predict_b(loose).values.min() > 0.8


def test_values_in_a_60_copy_assembly_stay_in_range(data):
    file = flexcore.read_structure(data / "inputs" / "1IHM.pdb.gz")
    atoms, copies = file.atoms(), []
    for i, operator in enumerate(file.parsed.assemblies[0].generators[0].operators):
        xyz = atoms.xyz @ np.array(operator.transform.mat).T + operator.transform.vec.tolist()
        copies.append(
            replace(
                atoms, xyz=xyz, residues=atoms.residues._replace(segi=atoms.residues.segi + str(i))
            )
        )
    capsid = Molecule(1, lambda _: Atoms.joined(copies))
    s2, b = (
        predict(capsid).values.reshape(60, -1)
        for predict in (flexcore.predict_s2, flexcore.predict_b)
    )
    assert 0.3 < s2.min() < 0.8 < np.median(s2) < s2.max() < 0.95
    assert -2.5 < b.min() < b.max() < 9
    assert np.ptp(s2, 0).max() < 0.02
    assert np.ptp(b, 0).max() < 0.1


@pytest.mark.parametrize("model", ["svr", "sequence"])
def test_sequence_is_the_only_input(il2, model):
    typed = "\n".join([SEQUENCE[:60].lower(), SEQUENCE[60:], "*"])
    expected = flexcore.predict_sequence(typed, model).values
    assert cmd.predict_b(il2, model).values == pytest.approx(expected)
    assert np.isfinite(flexcore.predict_sequence("MXUBZJO" * 5, model).values).all()


def test_titin_sized_sequence():
    assert np.isfinite(flexcore.predict_sequence(SEQUENCE * 280).values).sum() == 35280


def test_fasta_as_people_save_it(tmp_path):
    path = tmp_path / "two.fasta"
    path.write_bytes(
        b"\xef\xbb\xbfMy proteins\r\n>a first\r\nmkv\r\n\r\n lla*\r\n;note\r\n>a\r\n1 GGS-G\r\n"
    )
    assert read_fasta(path) == {"a": "MKVLLA", "a_2": "GGSG"}
    for text, message in (
        (">a\nMK*V", "position 3"),
        (">a\n>b\nMK", "record a"),
        ("ACGT" * 20, "DNA"),
    ):
        path.write_text(text)
        with pytest.raises(FlexError, match=message):
            read_fasta(path)


@given(st.binary(max_size=60) | st.text(">;*\n ACDxé-1", max_size=60).map(str.encode))
def test_fuzzed_fasta_is_read_or_refused(tmp_path, content):
    (tmp_path / "x.fa").write_bytes(content)
    try:
        profiles = flexcore.predict_fasta(tmp_path / "x.fa")
    except FlexError as error:
        assert "x.fa" in str(error)
    else:
        assert all(len(p) and np.isfinite(p.values).all() for p in profiles.values())


def test_esm_says_where_its_weights_should_be(il2, tmp_path):
    pytest.importorskip("transformers")
    with pytest.raises(CmdException, match="config.json"):
        cmd.predict_b(il2, "esm", weights=tmp_path)
    (tmp_path / "config.json").write_text("{}")
    with pytest.raises(CmdException, match="offline"):
        cmd.predict_b(il2, "esm", weights=tmp_path)


@pytest.mark.skipif(not os.environ.get("PYMOL_FLEX_FULL"), reason="downloads 600 MB")
def test_esm_follows_measured_b_and_reads_long_sequences(toxin):
    cmd.predict_b(toxin, "esm")
    assert cmd.flex_compare(toxin).r > 0.35
    assert np.isfinite(flexcore.predict_sequence(SEQUENCE * 9, "esm").values).sum() == 1134
