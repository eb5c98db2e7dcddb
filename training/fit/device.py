"""Training on a GPU if there is one, and on the CPU if not."""

from __future__ import annotations

from collections.abc import Callable

import torch

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
# A recent CPU multiplies twice as fast in bfloat16, but an older one has to emulate it.
HAS_BFLOAT16 = DEVICE == "cuda" or any(
    torch.cpu.get_capabilities().get(name) for name in ("avx512_bf16", "bf16")
)


def precision() -> torch.autocast:
    """Matrix products in bfloat16, where that is faster."""
    return torch.autocast(DEVICE, torch.bfloat16, enabled=HAS_BFLOAT16, cache_enabled=False)


def working_type() -> torch.dtype:
    """The type that matrix products have here."""
    return torch.bfloat16 if torch.is_autocast_enabled(DEVICE) else torch.float32


def replayable(step: Callable[[], None]) -> Callable[[], None]:
    """On a GPU, record the step once: launching its many small kernels costs more than they do."""
    if DEVICE == "cpu":
        return step
    stream = torch.cuda.Stream()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        for _ in range(3):
            step()
    torch.cuda.current_stream().wait_stream(stream)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        step()
    return graph.replay
