"""Excel workbooks (.xlsx), through openpyxl."""

from __future__ import annotations

import io
import warnings
import zipfile
from itertools import islice
from typing import Any

from ...errors import FlexError, require
from ...files import MAX_TEXT_BYTES, read_bytes
from ..records import Measurements
from . import tables
from .source import Source

_MOST_COLUMNS = 200
_MOST_ROWS = 1_048_576  # as in Excel


def recognises(source: Source) -> bool:
    """Whether a file is a zip archive, as a workbook is."""
    return zipfile.is_zipfile(source.path)


def read(source: Source) -> list[Measurements]:
    """The columns of every sheet that holds a table, named after their sheets."""
    lists, failures = [], []
    for title, lines in _sheets(read_bytes(source.path, MAX_TEXT_BYTES)).items():
        try:
            found = tables.read_lines(lines, source.column)
        except FlexError as error:
            failures.append(f"sheet {title}: {error}")
            continue
        lists += [part._replace(name=title, conditions=title) for part in found]
    if failures and not lists:
        raise FlexError(failures[0])
    return lists


def _sheets(data: bytes) -> dict[str, tables.Lines]:
    """Each sheet's rows as lines of tab-separated text. A formula gives its last result."""
    openpyxl = require("openpyxl", "Reading Excel workbooks")
    try:
        size = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if size > MAX_TEXT_BYTES:
            raise ValueError(f"unpacked, it is larger than {MAX_TEXT_BYTES // 10**6} MB")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and other things that are not read
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            return {sheet.title: _lines(sheet) for sheet in book.worksheets}
    except Exception as error:  # zip, XML and openpyxl have many kinds
        raise FlexError(
            f"it cannot be read as an .xlsx workbook ({error}); save it as CSV"
        ) from error


def _lines(sheet: Any) -> tables.Lines:
    sheet.reset_dimensions()  # some programs state them wrongly
    rows = islice(sheet.iter_rows(values_only=True), _MOST_ROWS)
    filled = [(n, row[:_MOST_COLUMNS]) for n, row in enumerate(rows, 1) if row]
    width = max((len(row) for _, row in filled), default=0)
    return [(n, "\t".join([*map(_text, row), *[""] * (width - len(row))])) for n, row in filled]


def _text(value: object) -> str:
    return "" if value is None else " ".join(str(value).replace('"', "").split())
