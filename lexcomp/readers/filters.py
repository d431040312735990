"""Filters on a post's language and place. Each gives the reason for dropping a post, or None to keep it."""

from collections.abc import Iterable


def language(wanted: Iterable[str], tags: Iterable[str | None]) -> str | None:
    given = {tag.casefold() for tag in tags if tag}
    if not given:
        return "no language given"
    given |= {tag.replace("_", "-").partition("-")[0] for tag in given}
    return "other language" if given.isdisjoint(map(str.casefold, wanted)) else None


def place(wanted: Iterable[str], countries: Iterable[str | None], full_name: str | None) -> str | None:
    """A full name is written like "Glasgow, Scotland". Two letters are a country's code: "Fresno, CA" isn't Canada."""
    parts = [full_name, *map(str.strip, full_name.split(","))] if full_name else []
    given = {name.casefold() for name in (*countries, *(part for part in parts if len(part) > 2)) if name}
    if not given:
        return "no place given"
    return "other place" if given.isdisjoint(map(str.casefold, wanted)) else None
