"""Phrases that notes and errors share."""

from __future__ import annotations

from typing import SupportsInt


def counted(count: SupportsInt, noun: str) -> str:
    """A number of things: "1 residue", "5 atoms"."""
    return f"{count} {noun}{'' if count == 1 else 's'}"
