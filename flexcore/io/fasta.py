"""FASTA files."""

from __future__ import annotations

import os

from ..errors import FlexError
from ..files import read_text, split_name
from ..structure.sequences import clean

SUFFIXES = (".fasta", ".fa", ".faa", ".fas", ".fsa")


def read_fasta(path: str | os.PathLike[str]) -> dict[str, str]:
    """Sequences by the first word of their headers. A repeated name gets _2, _3 and so on.

    A file without a header is one sequence. With headers, text above the first is a title.
    """
    records: list[tuple[str, list[str]]] = [(split_name(path)[0], [])]
    for line in map(str.strip, read_text(path).splitlines()):
        if line.startswith(">"):
            records.append(([*line[1:].split(), "sequence"][0], []))
        elif not line.startswith((";", "#")):
            records[-1][1].append(line)
    sequences: dict[str, str] = {}
    repeats: dict[str, int] = {}
    for header, lines in records[1:] or records:
        name = header
        while name in sequences:
            repeats[header] = repeats.get(header, 1) + 1
            name = f"{header}_{repeats[header]}"
        try:
            sequences[name] = clean("".join(lines))
        except FlexError as error:
            raise FlexError(f"{path}, record {name}: {error}") from error
    return sequences
