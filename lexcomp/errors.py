"""The one error that users are meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(Exception):
    """Bad input or settings. The message names the file, the cause and the fix; the command line exits 2."""


def suggest(given: str, known: Iterable[str]) -> str:
    """A sentence to append to a message about an unknown name: the nearest known one, or else all of them."""
    known = list(known)
    close = get_close_matches(given, known, n=1)
    return f"Did you mean {close[0]}?" if close else f"Choose from: {', '.join(known)}."
