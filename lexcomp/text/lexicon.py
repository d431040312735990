"""What each distinct string yields: its kept lemmas, and how it meets its neighbours."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from lexcomp.readers.contract import HOLE
from lexcomp.settings import Settings
from lexcomp.text import cleaning, languages
from lexcomp.text.lemmas import ADJACENT, CAPITAL, MID_SENTENCE
from lexcomp.text.tagset import classify
from lexcomp.text.tokenizer import Tokenizer

# The bits of a string's ending.
ENDS_IN_LEMMA = ADJACENT
ENDS_MID_SENTENCE = MID_SENTENCE
IS_HOLE = 8

_SENTENCE_EDGES = frozenset('.!?:…"“‘«»„¿¡•*>|')
_MOST_FORMS = 1_000_000


class Entry(NamedTuple):
    """The first lemma's ADJACENT and MID_SENTENCE hold only if the string before agrees."""

    lemmas: tuple[str, ...] = ()
    flags: tuple[int, ...] = ()
    ending: int = 0


class Lexicon:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._text = settings, settings.text
        self._lemmas: dict[str, str] = {}
        self._own_stops = frozenset(map(cleaning.strip, self._text.stop_list or ()))
        self._tagsets: dict[str, Callable[[str, str], str]] = {}

    def raw(self, string: str) -> Entry:
        lemmas, flags, state = [], [], ADJACENT | MID_SENTENCE
        for token, lemma in self._tokens(string):
            if lemma:
                lemmas.append(lemma)
                flags.append(state | CAPITAL if token[0].isupper() else state)
                state = ADJACENT | MID_SENTENCE
            elif token[0] in _SENTENCE_EDGES:
                state = 0
            else:
                state = MID_SENTENCE if token[0].isalpha() else state & MID_SENTENCE
        return Entry(tuple(lemmas), tuple(flags), state if lemmas else state & MID_SENTENCE)

    def tagged(self, tagset: str, token: str) -> Entry:
        if token == HOLE:
            return Entry(ending=IS_HOLE)
        if tagset not in self._tagsets:
            self._tagsets[tagset] = classify(tagset, self._settings)
        word, lemma, tag = token.rsplit("\t", 2)
        if self._text.posts and cleaning.EMOJI.fullmatch(word):
            return Entry((cleaning.one_form(word),), (ADJACENT,), ENDS_IN_LEMMA)
        kind = self._tagsets[tagset](lemma, tag)
        lemma = cleaning.strip(cleaning.normalise(lemma))
        if (kind == "content" or (kind == "name" and self._text.posts)) and self._kept(lemma, self._own_stops):
            return Entry((lemma,), (ADJACENT,), ENDS_IN_LEMMA)
        return Entry()

    def _tokens(self, string: str) -> list[tuple[str, str]]:
        """Each token with its lemma, which is empty if the token is dropped."""
        string = cleaning.normalise(string)
        if not self._text.posts:
            string = cleaning.LINK.sub("", string) if "/" in string or "w." in string else string
        elif not string.isascii():
            found: list[tuple[str, str]] = []
            for index, piece in enumerate(cleaning.EMOJI.split(string)):
                found += [(piece, cleaning.one_form(piece))] if index % 2 else self._words(piece)
            return found
        return self._words(string)

    def _words(self, string: str) -> list[tuple[str, str]]:
        return [(token, self._lemma(token)) for token in self._tokenizer(string.removeprefix("#"))] if string else []

    def _lemma(self, form: str) -> str:
        key = form if self._text.language in languages.CAPITALISE_NOUNS else form.lower()
        if (lemma := self._lemmas.get(key)) is None:
            if len(self._lemmas) > _MOST_FORMS:
                self._lemmas.clear()
            lemma = cleaning.strip(key)
            if lemma.isalpha() or cleaning.is_word(lemma, 1, digits=False):
                lemma = "" if lemma in self._stops else cleaning.strip(self._lemmatizer(key.strip(".'’-") or key))
            self._lemmas[key] = lemma = lemma if self._kept(lemma, self._stops) else ""
        return lemma

    def _kept(self, lemma: str, stops: frozenset[str]) -> bool:
        return lemma not in stops and cleaning.is_word(lemma, self._text.min_length, digits=self._text.posts)

    @cached_property
    def _stops(self) -> frozenset[str]:
        if self._text.stop_list is not None:
            return self._own_stops
        return languages.function_words(self._text.language)

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return Tokenizer(self._text.language)

    @cached_property
    def _lemmatizer(self) -> Callable[[str], str]:
        return languages.lemmatizer(self._text.language)
