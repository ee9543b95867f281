"""Small tables as people save them: any separator or letter case, a BOM, a title, empty rows, an index column."""

import csv
import gzip
import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress, islice
from pathlib import Path
from typing import TextIO

from ecgrepro.errors import UserError, some

SEPARATORS = ",;\t| "
MAX_BYTES = 100_000_000
MAX_LINES, MAX_LINE_LENGTH, MAX_CELLS = 2_000_000, 100_000, 10_000_000
MAX_RECORD_ROWS = 200_000
"""For a table with a row for each record."""
TITLE_LINES = 30


@dataclass(frozen=True)
class TextTable:
    path: Path
    columns: dict[str, list[str]]
    """Trimmed text, by lower-case column name; as typed, where only case tells two apart."""
    lines: list[int]
    """The line of the file that each row is on."""
    titles: dict[str, str]
    """Each column's name as typed."""

    def where(self, kept: Sequence[bool]) -> TextTable:
        columns = {name: list(compress(cells, kept)) for name, cells in self.columns.items()}
        return TextTable(self.path, columns, list(compress(self.lines, kept)), self.titles)


@contextmanager
def opened(path: Path, max_bytes: int = MAX_BYTES) -> Iterator[TextIO]:
    """A user's text file, unpacked if its name ends in `.gz`."""
    if not path.is_file():
        raise UserError(f"There is no file {path}.")
    _require_size(path, path.stat().st_size, max_bytes)
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
            yield file
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text. Save it as 'CSV UTF-8'.") from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise UserError(f"{path} is damaged, or is not a gzip file: {error}.") from None


def _require_size(path: Path, size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise UserError(f"{path} is larger than the limit of {max_bytes // 10**6:,} MB.")


def read_text(path: Path, max_bytes: int = MAX_BYTES) -> str:
    with opened(path, max_bytes) as file:
        text = file.read(max_bytes + 1)
    _require_size(path, len(text), max_bytes)
    if text.count("\n") > MAX_LINES:
        raise UserError(f"{path} has more than the limit of {MAX_LINES:,} lines.")
    return text


def _lines(path: Path, text: str) -> Iterator[str]:
    """One at a time, since io.StringIO would hold the whole text again at four bytes a character."""
    for number, line in enumerate(re.finditer(r".+\n?|\n", text), 1):
        if line.end() - line.start() > MAX_LINE_LENGTH:
            raise UserError(f"{path}, line {number}, is longer than the limit of {MAX_LINE_LENGTH:,} characters.")
        yield line[0]


def _rows(path: Path, text: str, separator: str) -> Iterable[tuple[int, list[str]]]:
    reader = csv.reader(_lines(path, text), delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells):
                yield reader.line_num, cells
    except csv.Error as error:
        raise UserError(f"{path}, line {reader.line_num}: {error}. Look for an unclosed quote above it.") from None


def _body(path: Path, text: str, separator: str, first: int, width: int, max_rows: int) -> list[tuple[int, list[str]]]:
    """The rows from line `first` on. Of the cells past `width`, an index column and one more are kept."""
    if max(text.count("\n") * width, 0 if separator == " " else text.count(separator)) > MAX_CELLS:
        raise UserError(f"{path} has more than the limit of {MAX_CELLS:,} cells. Remove the columns that are not used.")
    rows = []
    for line, cells in _rows(path, text, separator):
        if line >= first:
            rows.append((line, cells if len(cells) <= width + 1 else [*cells[: width + 1], max(cells[width + 1 :])]))
            if len(rows) > max_rows:
                raise UserError(f"{path} has more than the limit of {max_rows:,} rows.")
    return rows


def read_table(
    path: Path, required: Sequence[str], headerless: bool = False, max_rows: int = MAX_RECORD_ROWS
) -> TextTable:
    """The table whose header holds `required`. If `headerless`, a file of just those columns may omit the header."""
    text = read_text(path)
    top = "".join(islice(_lines(path, text), TITLE_LINES))
    for separator in SEPARATORS:
        for line, cells in _rows(path, top, separator):
            header = [cell.lstrip("# ") for cell in cells]
            if set(required) <= {cell.lower() for cell in header}:
                return _table(path, header, _body(path, text, separator, line + 1, len(header), max_rows))
    for separator in SEPARATORS if headerless else "":
        firsts = list(_rows(path, top, separator))
        for width in (len(required), len(required) + 1):
            starts = [line for line, cells in firsts if sum(map(bool, cells)) == width]
            if 2 * len(starts) > len(firsts):
                return _table(path, list(required), _body(path, text, separator, starts[0], len(required), max_rows))
    raise UserError(f"{path} has no header row with the columns {', '.join(required)}.")


def _repeated(names: Iterable[str]) -> set[str]:
    return {name for name, count in Counter(names).items() if name and count > 1}


def _without_index(rows: list[tuple[int, list[str]]], width: int) -> list[tuple[int, list[str]]]:
    """R and pandas can number the rows in a first column that has no heading."""
    if not all(any(cells[width:]) and re.fullmatch(r"[0-9]{1,9}", cells[0]) for _, cells in rows):
        return rows
    numbers = sorted(int(cells[0]) for _, cells in rows)
    counted = numbers in (list(range(len(rows))), list(range(1, len(rows) + 1)))
    return [(line, cells[1:]) for line, cells in rows] if counted else rows


def _table(path: Path, titles: list[str], rows: list[tuple[int, list[str]]]) -> TextTable:
    # p_A and p_a are two classes.
    cased = {name for name in _repeated(title.lower() for title in titles) if name.startswith("p_")}
    header = [title if title.lower() in cased else title.lower() for title in titles]
    if twice := sorted(_repeated(header)):
        raise UserError(f"{path} has more than one column named {some(twice)}.")
    rows = _without_index(rows, len(header))
    if long := [line for line, cells in rows if any(cells[len(header) :])]:
        raise UserError(f"{path} has more cells than columns on line {some(long)}. Quote any that hold the separator.")
    columns = {name: [cells[i] if i < len(cells) else "" for _, cells in rows] for i, name in enumerate(header) if name}
    return TextTable(path, columns, [line for line, _ in rows], dict(zip(header, titles, strict=True)))


@lru_cache(maxsize=1024)
def plain_name(name: str) -> str:
    """A name without what spreadsheets change: letter case, leading zeros and a decimal part of zero."""
    name = unicodedata.normalize("NFKC", name)
    if re.fullmatch(r"\d[.,]\d+[eE]\+\d\d", name):  # As numpy.savetxt writes it.
        name = repr(float(name.replace(",", ".")))
    number = re.fullmatch(r"(\d+)(?:[.,]0*)?", name)
    if number:
        return number[1].lstrip("0") or "0"
    return name.lower().replace("\\", "/").removesuffix(".hea")


def match_records(typed: Iterable[str], known: Iterable[str]) -> list[str | None]:
    """For each typed name the known record that it can only mean, or None."""
    names = set(known)
    spellings: dict[str, str | None] = {}
    for name in names:
        spellings[plain_name(name)] = None if plain_name(name) in spellings else name
    return [name if name in names else spellings.get(plain_name(name)) for name in typed]


def table_records(table: TextTable, known: Iterable[str]) -> list[str]:
    """The table's `record` column as known records, each at most once."""
    typed = table.columns["record"]
    matched = match_records(typed, known)
    if strange := [f"'{a}' (line {line})" for a, b, line in zip(typed, matched, table.lines, strict=True) if not b]:
        raise UserError(f"{table.path} names {len(strange)} unknown record(s): {some(strange)}.")
    records = [name for name in matched if name]
    if twice := sorted(_repeated(records)):
        raise UserError(f"{table.path} repeats record {some(twice)}.")
    return records
