"""One run of the collector: each page is stored, then the cursor is saved."""

import contextlib
import hashlib
import json
import os
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import ValidationError

from lexcomp import files
from lexcomp.collect.cursor import Cursor, Gap
from lexcomp.collect.search import MIN_PAGE, Search, StaleCursorError
from lexcomp.errors import InputError
from lexcomp.settings import Settings
from lexcomp.settings.collect import Collect


@dataclass
class Collected:
    posts: int = 0
    pages: int = 0
    capped: bool = False  # the cap ended the run; the next one goes on from there
    busy: bool = False  # another run was collecting this query, so this one did nothing
    gaps: list[Gap] = field(default_factory=list)  # noticed in this run


def collect(query: str, to: str | os.PathLike[str], settings: Settings | None = None) -> Collected:
    """Add the posts that match a query, and that no earlier run fetched, to a landing folder."""
    options = (settings or Settings()).collect
    if files.is_remote(folder := files.absolute(to)):
        raise InputError(f"{to}: the landing folder must be on a file system, where it can be locked.")
    query = query.strip()
    state = Path(folder, f".collect-{hashlib.sha256(query.encode(errors='replace')).hexdigest()[:12]}.json")
    with contextlib.closing(Search(query, options)) as search:
        state.parent.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(state.with_suffix(".lock"), blocking=False):
                return _poll(search, _resume(state, query), state, options)
        except Timeout:
            return Collected(busy=True)


def _resume(state: Path, query: str) -> Cursor:
    try:
        cursor = Cursor.model_validate_json(state.read_bytes()) if state.exists() else Cursor(query=query)
        if (page := state.with_name(cursor.next_page)).exists():  # the last run died between a page and its cursor
            cursor.advance(json.loads(page.read_bytes()))
    except (ValidationError, json.JSONDecodeError):
        raise InputError(f"{state}: the cursor or its last page is damaged. Delete the cursor to start over.") from None
    _save(cursor, state)
    return cursor


def _save(cursor: Cursor, state: Path) -> None:
    files.write(str(state), cursor.model_dump_json(indent=2).encode())


def _poll(search: Search, cursor: Cursor, state: Path, options: Collect) -> Collected:
    collected, known_gaps, paid_for = Collected(), len(cursor.gaps), 0
    position = cursor.position()
    while (room := options.max_posts - paid_for) >= MIN_PAGE:
        try:
            reply = search.page(min(options.page_size, room), position)
        except StaleCursorError as stale:
            cursor.give_up(stale.args[0])
            _save(cursor, state)
            position = cursor.position()
            continue
        paid_for += len(reply.get("data", []))
        page = cursor.unseen(reply)
        if page.get("data"):
            files.write(str(state.with_name(cursor.next_page)), json.dumps(page).encode() + b"\n")
            collected.posts += len(page["data"])
            collected.pages += 1
        cursor.advance(page)
        _save(cursor, state)
        if token := page["meta"].get("next_token"):
            if token == position.get("next_token"):
                raise InputError("The service sent the same page twice. Run again later: the pages so far are kept.")
            position |= {"next_token": token}
        elif "until_id" in position:  # that finished an earlier sweep; newer posts are still to come
            position = cursor.position()
        else:
            break
    else:
        collected.capped = True
    collected.gaps = cursor.gaps[known_gaps:]
    return collected
