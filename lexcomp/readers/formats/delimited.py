"""CSV and TSV. Arrow reads every regular block; one with a stray quote or a ragged row is read record by record."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
from pyarrow import csv

from lexcomp.errors import InputError
from lexcomp.files import File
from lexcomp.readers import headers, quotes, strays, streams
from lexcomp.readers.contract import Layout, Reject, Split
from lexcomp.readers.rows import Rows, strings

if TYPE_CHECKING:
    from lexcomp.settings import Settings

_ONE_COLUMN = "\x1f"  # a separator that no text holds
_FEW_QUOTES = 1000  # bytes for each, beyond which it is quicker to go from quote to quote than from line to line


class _Grammar:
    """A field is quoted only if its quote closes at the field's end, so a stray quote swallows no rows."""

    def __init__(self, separator: str, quoted: bool) -> None:
        self.separator, self.quoted = separator, quoted
        sep, end = re.escape(separator.encode()), rb"(?:\r\n|\n|\r(?!\Z))"
        inner, bare = rb'"(?:[^"]++|"")*+', rb"[^%s\r\n]*+" % sep
        closed = rb' *+%s" *+(?![^%s\r\n])' % (inner, sep) if quoted else b"(?!)"
        open_ended = rb" *+%s\Z" % inner if quoted else b"(?!)"
        field = rb"(?>%s|%s)" % (closed, bare)
        finished = rb"(?>%s|(?!%s)%s)" % (closed, open_ended, bare)
        self.field = re.compile(rb"(?:\A|%s)(?:(%s)|(%s))" % (sep, closed, bare))
        self.record = re.compile(rb"(?!\Z)(%s(?:%s%s)*+)(?:\r\n|\n|\r|\Z)" % (field, sep, field))
        # Python before 3.11.5 needs these inner (?>...) to step back after a repetition that fails.
        self.whole = re.compile(rb"(?:(?>%s(?:(?>%s%s))*+%s))*+" % (finished, sep, finished, end))
        # Every quote either opens a field that closes well, or stands within an unquoted one.
        opens = rb'(?<![^%s\r\n])%s"(?![^%s\r\n])' % (sep, inner, sep)
        within = rb'(?<=[^%s\r\n])(?<![%s\r\n] )"' % (sep, sep)
        self.regular = re.compile(rb'(?:(?>[^"]++|%s|%s))*+' % (opens, within))

    def quotes(self, data: bytes) -> np.ndarray | None:
        """Their places, if they open and close fields by turns."""
        return quotes.by_turns(data, self.separator) if self.quoted and b'"' in data else np.zeros(0, int)

    def is_regular(self, block: bytes, places: np.ndarray | None) -> bool:
        return (places is not None and len(places) % 2 == 0) or bool(self.regular.fullmatch(block))

    def end(self, data: bytes) -> int:
        if not self.quoted or b'"' not in data:
            return streams.after_last_line(data)
        places = self.quotes(data)
        match = self.whole.match(data, 0 if places is None else quotes.after_last_row(data, places))
        return match.end() if match else 0

    def cells(self, record: bytes) -> list[bytes]:
        fields = self.field.findall(b" " + record)  # the space keeps an empty first field from being skipped
        cells = [quoted.strip()[1:-1].replace(b'""', b'"') if quoted else bare for quoted, bare in fields]
        return cells if fields[0][0] else [cells[0][1:], *cells[1:]]

    def is_escaped(self, records: Sequence[bytes]) -> bool:
        """Whether their writer quotes fields as CSV asks. It would have escaped a stray quote too."""
        found = [field for record in records[:-1] or records for field in self.field.findall(b" " + record)]
        needed = (quoted.strip()[1:-1] for quoted, _ in found if quoted and not streams.line_ends(quoted))
        separator, bare = self.separator.encode(), any(b'"' in bare for _, bare in found)
        return not bare and (records[0].startswith(b'"') or any(separator in one or b'""' in one for one in needed))

    def records(self, block: bytes, line: int) -> Iterator[tuple[int, bytes]]:
        for match in self.record.finditer(block):
            if match[1]:
                yield line, match[1]
            line += streams.line_ends(match[0])


_grammar = cache(_Grammar)


def layouts(file: File, head: bytes, settings: Settings) -> list[Layout]:
    if settings.text.posts and not streams.line_ends(head):  # the header is still being written
        return []
    if 3 * head[:60].count(0) > len(head[:60]):
        raise InputError(f"{file.url}: this may be UTF-16 with no byte order mark. Set source.encoding=utf-16-le.")
    best = None
    for separator in [_ONE_COLUMN, *(s for s in "\t,;|" if s.encode() in head)]:
        # A writer that quotes would have quoted a field with a quote in it. Many writers of TSV never quote.
        grammar = _grammar(
            separator, separator != "\t" or not re.search(rb'(?:^|[\t\r\n]) *+[^\t\r\n"]++"', _bare(head))
        )
        records = [record for _, record in islice(grammar.records(head, 1), headers.ROWS)]
        table = [[cell.decode(errors="replace").strip() for cell in grammar.cells(record)] for record in records]
        if any(map(any, table)):
            index, found = headers.find(table, settings)
            fit = (*found, -index, headers.width(table[index]))
            if best is None or fit > best[0]:
                names = [""] * _has_row_names(table[index:], records[index:]) + table[index]
                best = fit, Layout(names, index + 1, separator, grammar.quoted, grammar.is_escaped(records[index:]))
    if best is None:
        return []
    return [best[1]]


def _has_row_names(table: list[list[str]], records: list[bytes]) -> bool:
    """R's write.table quotes or numbers them, in a column that its header leaves out. The last row may be cut short."""
    header, *rows = table if len(table) < 4 else table[:-1]
    if not any(row[-1] for row in rows) or any(len(row) != len(header) + 1 for row in rows):
        return False
    return all(r.startswith(b'"') for r in records) or all(row[0] == str(n) for n, row in enumerate(rows, 1))


def _bare(head: bytes) -> bytes:
    """The head of a TSV file without its well-quoted fields."""
    return re.sub(rb'(?<![^\t\r\n]) *+"(?:[^"]++|"")*+(?:" *+(?![^\t\r\n])|\Z)', b"", head)


def cut(file: File, layout: Layout, settings: Settings, every: int) -> list[tuple[int, int | None, int]]:
    """Only a pass from the start can tell a line end between records from one inside quotes."""
    starts = [0]
    if streams.size(file) > every and streams.can_cut(file, settings):
        grammar = _grammar(layout.separator, layout.quoted)
        with streams.window(file) as read:
            position, least = 0, min(every, streams.BLOCK)
            step = max(least, streams.HEAD)  # the header is within the first split
            longest = max(settings.source.max_line_mb * 2**21, streams.HEAD)
            while step <= longest and len(data := read(position, step + 1)) > step:
                end = grammar.end(data[:step])
                position, step = position + end, least if end else step * 2
                if position - starts[-1] > every - least // 2:
                    starts.append(position)
    return streams.bounded(file, starts)


def rows(split: Split, settings: Settings, names: Sequence[str]) -> Iterator[Rows]:
    grammar = _grammar(split.layout.separator, split.layout.quoted)
    before = cache(lambda: streams.first_line(split))
    line, skip = 0, split.layout.skip if split.start == 0 else 0
    for block in streams.blocks(split, settings, grammar.end, streams.block_size(split)):
        truncated = isinstance(block, streams.CutShort)
        while skip and (match := grammar.record.match(block)):
            block, line, skip = block[match.end() :], line + streams.line_ends(match[0]), skip - bool(match[1])
        regular = grammar.is_regular(block, places := grammar.quotes(block))
        closed = regular and block.endswith(b"\n")
        end = _complete(block, grammar, split, truncated) if split.growing and not closed else len(block)
        if len(whole := block[:end]) < len(block):
            regular = grammar.is_regular(whole, places := grammar.quotes(whole))
        ends = streams.line_ends(whole)
        found = _by_arrow(whole, ends, places, grammar, split, names) if regular else None
        found = found or _by_record(whole, grammar, split, names)
        found.lines = partial(_in_file, found.lines, line, before)
        found.rejects = [reject._replace(line=reject.line + line + before()) for reject in found.rejects]
        if block[end:].strip():
            found.dropped["cut short"] += 1
        yield found
        line += ends + streams.line_ends(block[end:])


def _complete(block: bytes, grammar: _Grammar, split: Split, truncated: bool) -> int:
    """Where a growing file's whole records end."""
    header = split.layout.names
    end = grammar.end(block + b"\n" * block.endswith(b"\r"))
    if any(len(grammar.cells(line)) == len(header) for line in block[end:].splitlines()[1:-1]):
        end = streams.after_last_line(block)  # rows follow, so the open quote was a stray one
    last = block[end:]
    if truncated or not last or grammar.end(last + b"\n") <= len(last):  # a quote is open
        return min(end, len(block))
    if len(cells := grammar.cells(last)) < len(header):
        return end
    # Half a text is mended when the longer copy arrives. Half a date or id would be another one.
    if header[-1] == split.roles.get("text") and not cells[-1]:
        return end
    if header[-1] in (split.roles.get("date"), split.roles.get("id")):
        above = block[:end].rstrip().rpartition(grammar.separator.encode())[2].strip(b'"')
        if len(cells[-1]) < len(above):
            return end
    return len(block)


def _in_file(lines: Any, offset: int, before: Any) -> list[int]:
    return [line + offset + before() for line in lines()]


def _joins_rows(block: bytes, places: np.ndarray | None, grammar: _Grammar, split: Split) -> bool:
    """Only a line that ends inside quotes, before one with a row's separators, needs a closer look."""
    sep, width = re.escape(grammar.separator.encode()), headers.width(split.layout.names)
    row = rb"(?:(?:[^%s\r\n]++|%s )*+%s){%d}" % (sep, sep, sep, width - 1)
    if places is not None and len(places) * _FEW_QUOTES > len(block):
        is_row = re.compile(row).match
        suspects = (quote for quote, line in quotes.open_at_line_ends(block, places) if is_row(block, line))
    else:
        opens = rb'"(?<![^%s\r\n]")(?!(?<=[\r\n]")[\r\n])' % sep  # alone on its line, a quote closes a text
        suspects = (m.start() for m in re.finditer(rb'%s(?:[^"\r\n]++|"")*+[\r\n]++(?=%s)' % (opens, row), block))
    start = searched = 0
    for quote in suspects:
        start = max(start, *(block.rfind(end, searched, quote) + 1 for end in (b"\n", b"\r")))
        searched = quote
        if (record := grammar.record.match(block, start)) and strays.joined(record[1], split, width):
            return True
    return False


def _split_records(
    block: bytes, grammar: _Grammar, split: Split, width: int, rejects: list[Reject]
) -> Iterator[tuple[int, list[bytes]]]:
    for line, record in grammar.records(block, 0):
        joined = b'"' in record and strays.joined(record, split, width)
        if joined and joined.doubtful:
            rejects.append(Reject(split.file.url, line, strays.DOUBT))
        elif joined:
            yield from enumerate(joined.lines, line)
        elif not re.fullmatch(rb"```\w*", record):  # a fence of Markdown
            yield line, grammar.cells(record)


def _by_arrow(
    block: bytes, ends: int, quoted: np.ndarray | None, grammar: _Grammar, split: Split, names: Sequence[str]
) -> Rows | None:
    places = [str(split.layout.names.index(name)) for name in names]
    every = [str(n) for n in range(len(split.layout.names))]
    try:
        table = csv.read_csv(
            pa.BufferReader(block),
            csv.ReadOptions(use_threads=False, block_size=len(block) + 1, column_names=every),
            csv.ParseOptions(delimiter=grammar.separator, quote_char=grammar.quoted and '"', newlines_in_values=True),
            csv.ConvertOptions(column_types=dict.fromkeys(places, pa.large_string()), include_columns=places),
        )
    except pa.ArrowInvalid:
        return None
    spans_lines = ends >= len(table) + block.endswith(b"\n")
    if grammar.quoted and spans_lines and _joins_rows(block, quoted, grammar, split):
        return None
    found = {name: table[place].combine_chunks() for name, place in zip(names, places, strict=True)}
    return Rows(found, lambda: [line for line, _ in grammar.records(block, 0)])


def _by_record(block: bytes, grammar: _Grammar, split: Split, names: Sequence[str]) -> Rows:
    header = split.layout.names
    places, width = [header.index(name) for name in names], headers.width(header)
    kept, lines, rejects = [], [], list[Reject]()
    for line, cells in _split_records(block, grammar, split, width, rejects):
        if not any(map(bytes.strip, cells)):
            continue
        if len(cells) < width or any(map(bytes.strip, cells[len(header) :])):
            reason = f"{len(cells)} fields where the header has {len(header)}; look for a stray separator or quote"
            rejects.append(Reject(split.file.url, line, reason))
            continue
        try:
            kept.append([cells[place].decode() for place in places])
            lines.append(line)
        except UnicodeDecodeError:
            rejects.append(Reject(split.file.url, line, streams.NOT_DECODED))
    return Rows({name: strings([row[n] for row in kept]) for n, name in enumerate(names)}, lambda: lines, rejects)
