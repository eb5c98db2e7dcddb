"""Reading text with a size limit, and writing files whole or not at all."""

from __future__ import annotations

import gzip
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .errors import FlexError

MAX_TEXT_BYTES = 100 * 10**6


def split_name(path: str | os.PathLike[str]) -> tuple[str, str]:
    """A file's name and its lower-case suffix, both without any .gz."""
    name = Path(path).name
    plain = Path(name[:-3] if name.lower().endswith(".gz") else name)
    return plain.stem, plain.suffix.lower()


def read_bytes(path: str | os.PathLike[str], limit: int) -> bytes:
    """A file's content, gunzipped if so named, unless it is past the limit."""
    opener: Any = gzip.open if os.fspath(path).lower().endswith(".gz") else open
    data = bytearray()
    try:
        size = os.path.getsize(path)
        with opener(path, "rb") as stream:
            while size <= limit and (chunk := stream.read(1 << 20)):
                data += chunk
                size = len(data)
    except Exception as error:  # gzip and zlib have several kinds
        raise FlexError(
            f"cannot read {path}: {getattr(error, 'strerror', None) or error}"
        ) from error
    if size > limit:
        raise FlexError(f"{path} is larger than the limit of {limit // 10**6} MB; split it")
    return bytes(data)


def read_text(path: str | os.PathLike[str]) -> str:
    """A UTF-8 file's text, gunzipped if so named."""
    text = read_bytes(path, MAX_TEXT_BYTES).decode("utf-8-sig", errors="replace")
    if "\0" in text:
        raise FlexError(f"{path} is not plain UTF-8 text; save it as CSV UTF-8 or as plain text")
    return text


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """A temporary path that becomes `path` only once the block has finished."""
    target = Path(os.path.realpath(path))
    temporary = target.with_name(f".{secrets.token_hex(6)}.part")
    try:
        yield temporary
        temporary.replace(target)
    except OSError as error:
        raise FlexError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        if os.path.lexists(temporary):
            temporary.unlink()
