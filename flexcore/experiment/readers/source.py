"""What a reader is given."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from functools import cached_property

from ...files import read_text


@dataclass(frozen=True)
class Source:
    """A file, and the heading of the `column` that the user asked for, if any."""

    path: str | os.PathLike[str]
    column: str = ""

    @cached_property
    def text(self) -> str:
        """The file's text, with any line ending as a newline."""
        return "\n".join(read_text(self.path).splitlines())

    @cached_property
    def lines(self) -> list[tuple[int, str]]:
        """Its lines, each after its number."""
        return list(enumerate(self.text.split("\n"), 1))

    def find(self, pattern: str) -> re.Match[str] | None:
        """The first match of a pattern in any letter case, in which ^ is the start of a line."""
        return re.search(pattern, self.text, re.MULTILINE | re.IGNORECASE)
