"""One whitespace-separated string to its tokens, by spaCy's rules, with hyphenated words kept whole."""

import re

import regex

from lexcomp.text.languages import ANY

_PLAIN = re.compile(r"([(“\"]?)([^\W\d_]+(?:-[^\W\d_]+)*)([)”\"]?[,;:.!?]?[)”\"]?)")
_LETTER = re.compile(r"[^\W\d_]")
_NUMBER_OR_MARK = re.compile(r"\d+(?:[.,]\d+)*|\S")
_JOINER = regex.compile(r"(?<=\w)-(?=\w)")
# spaCy leaves "war;the" and "peace...and" whole, and stripped of punctuation they would be new words.
_SEPARATOR = regex.compile(r"([^\w'’·.\-\u200c\u200d]|_|\.{2,}|-{2,}|(?<=\p{L}{3})\.(?=\p{L}{2}))")


class Tokenizer:
    def __init__(self, language: str) -> None:
        import spacy
        from spacy.vocab import Vocab

        rules = spacy.util.get_lang_class(language or ANY).Defaults
        self._exceptions = rules.tokenizer_exceptions
        # An empty vocabulary computes no lexical attributes, which are most of the cost of a new string.
        self._spacy = spacy.tokenizer.Tokenizer(
            Vocab(),
            rules=rules.tokenizer_exceptions,
            prefix_search=spacy.util.compile_prefix_regex(rules.prefixes or ()).search,
            suffix_search=spacy.util.compile_suffix_regex(rules.suffixes or ()).search,
            infix_finditer=spacy.util.compile_infix_regex(rules.infixes or ()).finditer,
            token_match=rules.token_match,
        )

    def __call__(self, string: str) -> list[str]:
        """Most strings are a word and plain punctuation, or have no letter, and need no rules."""
        if plain := _PLAIN.fullmatch(string):
            before, word, after = plain.groups()
            if word not in self._exceptions and word + after[:1] not in self._exceptions and len(word) > 1:
                return [*before, word, *after]
        return self.by_rules(string) if _LETTER.search(string) else _NUMBER_OR_MARK.findall(string)

    def by_rules(self, string: str) -> list[str]:
        joined = {at for hyphen in _JOINER.finditer(string) for at in hyphen.span()} if "-" in string else ()
        tokens: list[str] = []
        for token in self._spacy(string):
            if token.idx in joined:
                tokens[-1] += token.text
            elif not token.is_space:
                tokens.append(token.text)
        return [p for token in tokens for p in ([token] if token.isalpha() else _SEPARATOR.split(token)) if p.strip()]
