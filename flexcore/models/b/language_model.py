"""Per-residue embeddings from ESM-2 (Lin et al., Science 379, 1123, 2023)."""

from __future__ import annotations

import os
from functools import lru_cache
from typing import Any

import numpy as np

from ...errors import FlexError, require
from ...progress import tracked

CHECKPOINT = "facebook/esm2_t30_150M_UR50D"
FOLDER_VARIABLE = "PYMOL_FLEX_ESM"
LAYERS = (20, 30)
WIDTH = 640
WINDOW = 1022  # the longest sequence that ESM-2 was trained on
OVERLAP = 256


@lru_cache(maxsize=1)
def load(folder: str = "") -> tuple[Any, Any]:
    """The tokenizer and the network, from a folder or else from Hugging Face."""
    require("torch", "model=esm", "torch transformers")
    transformers = require("transformers", "model=esm", "torch transformers")
    folder = os.path.expanduser(folder or os.environ.get(FOLDER_VARIABLE, ""))
    if folder and not os.path.isfile(os.path.join(folder, "config.json")):
        raise FlexError(f"{folder} has no config.json; name a folder with a copy of {CHECKPOINT}")
    source = folder or CHECKPOINT
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(source)
        network = transformers.AutoModelForMaskedLM.from_pretrained(source).eval()
    except (OSError, ValueError) as error:
        raise FlexError(
            f"could not read ESM-2 from {source}. If you are offline, copy "
            f"https://huggingface.co/{CHECKPOINT} (600 MB) to a folder and name it with "
            f"weights=FOLDER or {FOLDER_VARIABLE}, or use model=sequence, which needs no download"
        ) from error
    if (network.config.hidden_size, network.config.num_hidden_layers) != (WIDTH, LAYERS[-1]):
        raise FlexError(f"{source} holds another size of ESM-2; model=esm needs {CHECKPOINT}")
    return tokenizer, network


def embed(sequence: str, folder: str = "") -> np.ndarray:
    """Hidden states of `LAYERS` side by side, shape (residues, 1280).

    Long sequences are read in overlapping windows, blended so that no seam shows.
    """
    tokenizer, network = load(folder)
    torch = require("torch", "model=esm")
    total = np.zeros((len(sequence), WIDTH * len(LAYERS)), np.float32)
    weight = np.zeros((len(sequence), 1), np.float32)
    for start in tracked(range(0, max(len(sequence) - OVERLAP, 1), WINDOW - OVERLAP)):
        piece = sequence[start : start + WINDOW]
        with torch.inference_mode():
            tokens = tokenizer(piece, return_tensors="pt")
            hidden = network.esm(**tokens, output_hidden_states=True).hidden_states
        states = torch.cat([hidden[layer][0, 1:-1] for layer in LAYERS], 1).float().numpy()
        ramp = np.arange(1, len(piece) + 1, dtype=np.float32)[:, None]
        blend = np.minimum(ramp, ramp[::-1])
        total[start : start + WINDOW] += blend * states
        weight[start : start + WINDOW] += blend
    return total / weight
