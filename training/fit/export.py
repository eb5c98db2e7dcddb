"""Fitted weights into flexcore."""

from __future__ import annotations

from typing import Any

import numpy as np

from flexcore.models import weights


def save_weights(name: str, arrays: dict[str, Any]) -> None:
    """Replace flexcore's NAME.npz."""
    np.savez_compressed(weights.FOLDER / f"{name}.npz", **arrays)
    weights.load.cache_clear()


def exported(network: Any) -> dict[str, np.ndarray]:
    """A torch network's weights in half precision, transposed so that flexcore computes x @ W."""
    state = network.state_dict().items()
    return {k: np.ascontiguousarray(v.detach().cpu().numpy().T, np.float16) for k, v in state}
