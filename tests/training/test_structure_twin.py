import numpy as np
import pytest

from flexcore.models import encoder, weights
from flexcore.models.layers import joined
from tests.support import molecule
from tests.training.twins import as_torch


def test_structure_network_equals_its_torch_twin():
    pytest.importorskip("torch")
    from flexcore.features.graph import chain_features, edge_features
    from training.networks.graph import GraphNetwork, Shape

    source, parameters = molecule("1tii"), weights.load("structure")
    structure = source.structure
    trunk = encoder.encode_structure(parameters, structure, source.crystal())
    example = {k: getattr(trunk.graph, k) for k in ("neighbour", "weight", "relation")}
    example.update(
        nodes=joined(trunk.graph.nodes, parameters["inputs"]),
        edges=edge_features(trunk.graph, slice(None)),
        packing=trunk.graph.packing.astype("f"),
        place=chain_features(structure, trunk.graph),
        chain=np.searchsorted(structure.chain, structure.chain),
        conditions=np.zeros((len(structure), 3), "f"),
    )
    expected = as_torch(GraphNetwork(example["nodes"].shape[1], Shape()), parameters)(example)
    ours = encoder.chain_outputs(parameters, structure, trunk)
    assert ours == pytest.approx(np.c_[expected[:, 0], np.exp(expected[:, -1])], abs=1e-4)
    assert encoder.local_outputs(parameters, trunk) == pytest.approx(expected[:, 2:-1], abs=1e-4)
