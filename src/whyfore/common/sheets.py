"""From a file of any table format to sheets of cells. The content says which format it is, not the name."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
import pandas as pd

from whyfore.common.cells import Column, Sheet, check_size
from whyfore.common.delimited import read_delimited
from whyfore.common.errors import InputError, LimitError, WhyforeError

MOST_BYTES = 1_000_000_000  # of a file, and of all that it unpacks to
TABLE_ENDINGS = (".csv", ".tsv", ".txt", ".tab", ".dat", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".parquet")
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_BLOCK = 1 << 22


@dataclass(frozen=True)
class Part:
    """A sheet of a workbook, a member of a zip or a whole file, which is read only when asked for."""

    name: str
    load: Callable[[], Sheet]
    hidden: bool = False


def open_sheets(path: Path | str, separator: str | None = None, encoding: str | None = None) -> list[Part]:
    """The tables that a file holds, in order."""
    path = Path(path)
    with _explained(str(path)):
        _check_bytes(str(path), path.stat().st_size, "holds")
        return _parts(path.read_bytes(), str(path), path.stem, separator, encoding, True)


def _parts(data: bytes, where: str, name: str, separator: str | None, encoding: str | None, outer: bool) -> list[Part]:
    if data.startswith(b"\x1f\x8b") and outer:
        data, name = _gunzipped(data, where), Path(name).stem
    if data.startswith(b"PK\x03\x04"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        _check_bytes(where, sum(member.file_size for member in archive.infolist()), "unpacks to")
        if _WORKBOOK_PARTS.isdisjoint(archive.namelist()):
            if not outer:
                raise InputError(f"{where}: this is a zip within a zip. Unpack it first.")
            return _members(archive, where, separator, encoding)
        if broken := archive.testzip():  # calamine would unpack past a size that was declared wrongly
            raise zipfile.BadZipFile(f"{broken} is damaged")
        return _worksheets(data, where)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        return _worksheets(data, where)
    if data.startswith(b"PAR1"):
        return [Part(name, partial(_explaining, where, _parquet, data, where, name))]
    if re.match(rb"(?i)\W{0,8}(<!doctype|<html|<\?xml|<table|%PDF)", data[:40]):
        raise InputError(f"{where}: this is a web page or a document, not a table. Download or save it again as CSV.")
    return [Part(name, partial(_explaining, where, read_delimited, data, where, name, separator, encoding))]


def _members(archive: zipfile.ZipFile, where: str, separator: str | None, encoding: str | None) -> list[Part]:
    parts = []
    for member in sorted(archive.infolist(), key=lambda member: member.filename):
        path = PurePosixPath(member.filename)
        if path.suffix.lower() in (*TABLE_ENDINGS, ".zip") and not path.name.startswith((".", "~$")):
            with archive.open(member) as stream:
                data = stream.read(member.file_size + 1)  # never more than was declared and checked
            parts += _parts(data, f"{where}, {path}", path.stem, separator, encoding, False)
    if not parts:
        raise InputError(f"{where}: this zip holds no table. Whyfore reads {', '.join(TABLE_ENDINGS)}.")
    return parts


def _worksheets(data: bytes, where: str) -> list[Part]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    merges = b"opendocument" not in data[:100]
    parts = []
    for sheet in sheets:
        label = f"{where}, sheet {sheet.name!r}" if len(sheets) > 1 else where
        load = partial(_explaining, label, _worksheet, book, label, sheet.name, merges)
        parts.append(Part(sheet.name, load, sheet.visible != SheetVisibleEnum.Visible))
    return parts


def _worksheet(book: Any, where: str, name: str, merges: bool) -> Sheet:
    sheet = book.get_sheet_by_name(name, load_merged_cells=merges)
    rows = sheet.to_python()
    top, left = sheet.start or (0, 0)
    # A cell merged downwards stands for each of its rows.
    for (first, column), (last, _) in sheet.merged_cell_ranges if merges else ():
        if 0 <= first - top < len(rows) and 0 <= column - left < len(rows[0]):
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = rows[first - top][column - left]
    columns = map(Column.of_objects, zip(*rows, strict=True))
    return Sheet.of_columns(where, name, columns, np.arange(len(rows)) + top + 1)


def _parquet(data: bytes, where: str, name: str) -> Sheet:
    from pyarrow.parquet import read_metadata

    about = read_metadata(io.BytesIO(data))
    check_size(where, about.num_rows, about.num_columns)
    _check_bytes(where, sum(about.row_group(n).total_byte_size for n in range(about.num_row_groups)), "unpacks to")
    return Sheet.of_frame(pd.read_parquet(io.BytesIO(data)), where, name)


def _gunzipped(data: bytes, where: str) -> bytes:
    """Gzip declares no size that can be trusted, so count first."""
    with gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
        while stream.read(_BLOCK):
            _check_bytes(where, stream.tell(), "unpacks to at least")
    return gzip.decompress(data)


def _check_bytes(where: str, size: int, verb: str) -> None:
    if size > MOST_BYTES:
        raise LimitError(
            f"{where}: this file {verb} {size / 1e6:,.0f} MB, past the limit of {MOST_BYTES / 1e6:,.0f} MB. "
            "Download only the indicators and regions that you need."
        )


def _explaining(where: str, read: Callable[..., Sheet], *arguments: object) -> Sheet:
    with _explained(where):
        return read(*arguments)


@contextmanager
def _explained(where: str) -> Iterator[None]:
    from python_calamine import CalamineError, PasswordError

    try:
        yield
    except WhyforeError:
        raise
    except MemoryError:
        raise LimitError(
            f"{where}: there is not enough memory to read this file. Split it, or use less of it."
        ) from None
    except PasswordError as error:
        raise InputError(f"{where}: this workbook has a password. Save a copy without one.") from error
    except (FileNotFoundError, PermissionError, IsADirectoryError, NotADirectoryError) as error:
        raise InputError(f"{where}: cannot be opened ({error.strerror}). Check the path.") from error
    except (OSError, ValueError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error, CalamineError) as error:
        if "Cell limit" in str(error):
            raise LimitError(
                f"{where}: {error}. Delete any stray cell far from the table, or save it as CSV."
            ) from error
        raise InputError(f"{where}: cannot be read as a table ({error}). Download or save it again.") from error
