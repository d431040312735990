"""What is taken out of a string, and what makes a lemma worth keeping."""

import html
import unicodedata

import regex

MAX_STRING_BYTES = 1000  # a longer run without whitespace is no word; it is dropped and counted

LINK = regex.compile(r"(?:https?://|\bwww\.|\b(?:pic\.twitter\.com|t\.co|bit\.ly|youtu\.be)/)\S*", regex.IGNORECASE)
MENTION = regex.compile(r"(?<![\w])(?:[@＠]\w+(?:[.-]\w+)*|/?u/[\w-]+)")
EMOJI = regex.compile(
    r"((?=\p{Emoji_Presentation}|\p{Emoji}\uFE0F|[0-9#*]\u20E3|(?![©®™])\p{Extended_Pictographic})\X)"
)
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\u2066\u2067\u2068\u2069\ufeff"))
_RESPELT = _INVISIBLE | str.maketrans(
    {"ſ": "s", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "‐": "-", "‑": "-"}
)
_LONG_VOWEL_AS_HYPHEN = regex.compile(r"(?<=[A-Za-z0-9])ー")  # as in #COVIDー19
_NOT_WORD = regex.compile(r"[^\p{L}\p{M}\p{N}]+|\p{Variation_Selector}")
_DIGIT = regex.compile(r"\p{N}")
_NUMBER = regex.compile(r"\p{N}+(?:st|nd|rd|th|s|[ap]m)?")


def normalise(string: str) -> str:
    if string.isascii():
        return string
    return _LONG_VOWEL_AS_HYPHEN.sub("-", unicodedata.normalize("NFC", string.translate(_RESPELT)))


def unescape(text: str) -> str:
    """Twice, because Reddit escapes twice."""
    return html.unescape(html.unescape(text)) if "&" in text else text


def clean_post(text: str) -> str:
    """A post, or one string of it, with HTML unescaped and without links and @names."""
    return MENTION.sub("", LINK.sub("", unescape(text)))


def one_form(emoji: str) -> str:
    """One spelling of an emoji that can come with or without a variation selector."""
    base = emoji.rstrip("\ufe0f\ufe0e")
    if len(base) > 1:
        return emoji
    return base if regex.match(r"\p{Emoji_Presentation}", base) else f"{base}\ufe0f"


def strip(lemma: str) -> str:
    """Lower case, without punctuation: long-term is longterm."""
    lemma = lemma.lower()
    return lemma if lemma.isalnum() else _NOT_WORD.sub("", lemma.replace("i̇", "i"))


def is_word(lemma: str, min_length: int, digits: bool) -> bool:
    """Whether a stripped lemma is kept. With `digits`, covid19 is, though 2020 and 19th are still numbers."""
    if len(lemma) < min_length:
        return False
    return lemma.isalpha() or not (_NUMBER.fullmatch(lemma) if digits else _DIGIT.search(lemma))
