"""Files from a server that may cut a transfer short, or answer with a page of apology."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.client import HTTPException
from pathlib import Path
from typing import TypeVar
from urllib.error import HTTPError
from urllib.request import urlopen

from flexcore.errors import FlexError, MissingPackages
from flexcore.files import replacing

T = TypeVar("T")
PAUSES = (0, 0.5, 3)  # seconds before each attempt


class Unavailable(FlexError):
    """A file that did not arrive whole in any attempt."""


def fetch(url: str, path: Path, read: Callable[[Path], T]) -> T:
    """What `read` makes of a file, which is downloaded unless it is there and can be read.

    Only a file that `read` accepts is kept; it refuses one by raising FlexError.
    """
    with suppress(Unavailable):
        return _read(path, read)
    path.parent.mkdir(parents=True, exist_ok=True)
    for pause in PAUSES:
        time.sleep(pause)
        try:
            content = _content(url)
            with replacing(path) as temporary:
                temporary.write_bytes(content)
            return _read(path, read)
        except Unavailable as error:
            path.unlink(missing_ok=True)
            cause = error
    raise Unavailable(f"{url} failed {len(PAUSES)} times, the last with: {cause}")


def _read(path: Path, read: Callable[[Path], T]) -> T:
    try:
        return read(path)
    except MissingPackages:
        raise
    except FlexError as error:
        raise Unavailable(str(error)) from error


def _content(url: str) -> bytes:
    try:
        with urlopen(url, timeout=60) as response:
            return response.read()
    except (OSError, HTTPException) as error:
        if isinstance(error, HTTPError) and error.code in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
            raise FlexError(f"{url} is not there; the entry may have been withdrawn") from error
        raise Unavailable(f"{type(error).__name__}: {error}") from error
