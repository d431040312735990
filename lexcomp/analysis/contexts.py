"""The Spark stage that counts each part's forms and numbers its tokens for the search, once."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexcomp.machine import ahead
from lexcomp.query.parts import Parts
from lexcomp.spark.tasks import share_out
from lexcomp.spark.workers import Workers
from lexcomp.store import counted
from lexcomp.store.documents import having
from lexcomp.store.manifest import Part
from lexcomp.store.tokens import has_text
from lexcomp.text import languages
from lexcomp.text.recipe import Recipe
from lexcomp.text.tokens import Kind, Tokens

RULES = 4  # raise it with any change to what is counted
_TASK_TOKENS = 30_000_000


def count_parts(parts: Parts, wanted: Sequence[tuple[Part, str]], language: str, workers: Workers) -> None:
    """Count each part, and save it under its name."""
    sizes = [part.tokens for part, _ in wanted]
    groups = share_out(wanted, sizes, workers.tasks_for(sum(sizes), _TASK_TOKENS))
    workers.map("Counting contexts", partial(_count_group, parts, language), groups, parts.store.scratch)


def _count_group(parts: Parts, language: str, group: list[tuple[Part, str]]) -> None:
    read = ahead(partial(parts.tokens, columns=["author"]), [part for part, _ in group])
    for (_, name), (tokens, table) in zip(group, read, strict=True):
        counted.save(
            parts.store,
            name,
            arrays(_merged(tokens, parts.recipe), language, has_text(parts.store.manifest))
            | {"authors": table["author"].fill_null(0).to_numpy()},
        )


def _merged(tokens: Tokens, recipe: Recipe) -> Tokens:
    """As if the text had the word that the user's merge table counts it as."""
    keys, old = (tokens.types[name].combine_chunks() for name in ("key", "lemma"))
    new = recipe.merged(old)
    return replace(tokens, types=having(tokens.types, key=pc.if_else(pc.equal(old, new), keys, new), lemma=new))


def arrays(tokens: Tokens, language: str, phrases: bool) -> dict[str, np.ndarray | pa.Array]:
    """What the search's `Batches` hold. Lemmas alone show no phrases."""
    kinds, keys, lemmas = tokens.kinds, *(tokens.types[name].combine_chunks() for name in ("key", "lemma"))
    lemmas = pc.if_else(kinds == Kind.NUMBER, "0", lemmas)
    spellings = _spellings(keys, lemmas, kinds)
    lemmas = pc.if_else(kinds == Kind.OTHER, pc.if_else(pc.match_substring(keys, "."), keys, lemmas), lemmas)
    word = spellings.dictionary_encode().indices.to_numpy()
    # Types differ by case and spacing too; a form is a key of one word and kind.
    distinct = (keys.dictionary_encode().indices.to_numpy().astype(np.int64) * len(word) + word) * len(Kind) + kinds
    _, example, form = np.unique(distinct, return_index=True, return_inverse=True)
    keys_of, kinds_of = keys.take(example), kinds[example]
    scrap = pc.match_substring_regex(keys_of, r"^['’]|^[\p{Latin}\p{Cyrillic}]\.?$").to_numpy(False)
    content = np.isin(kinds_of, (Kind.CONTENT, Kind.NAME, Kind.OTHER)) & ~scrap
    numeral = _among(lemmas.take(example), languages.word_class(language, "Numbers|Ordinals|Compound numbers"))
    ends = _among(keys_of, ".!?") | (kinds_of == Kind.HOLE)
    forms = form.astype(np.min_scalar_type(len(example))).take(tokens.ids)  # unsigned, so widened when it is read
    possible = ((content | numeral) & phrases).take(forms[:-1]) & content.take(forms[1:])
    possible[tokens.bounds[(tokens.bounds > 0) & (tokens.bounds < len(forms))] - 1] = False
    places = np.flatnonzero(possible).astype(np.int32)
    tallies = {name: np.bincount(form, values, len(example)) for name, values in _tallies(tokens, language).items()}
    masks = {"running": kinds_of <= Kind.NUMBER, "searched": (kinds_of < Kind.NUMBER) & ~scrap}
    masks |= {"content": content, "numeral": numeral, "tagged_name": kinds_of == Kind.NAME}
    tallies |= {name: tallies["count"] * mask for name, mask in masks.items()}
    return (
        {"key": keys_of, "lemma": lemmas.take(example), "spelling": spellings.take(example)}
        | {name: values.astype(np.int32) for name, values in tallies.items()}
        | {
            "stream_forms": forms,
            "stream_bounds": tokens.bounds,
            "stream_content": content,
            "stream_ends_sentence": ends,
        }
        | {"pairs_places": places, "pairs_first": forms.take(places), "pairs_second": forms.take(places + 1)}
    )


def _spellings(keys: pa.Array, lemmas: pa.Array, kinds: np.ndarray) -> pa.Array:
    """Each lemma with what lemmatizing took from its form's spelling: co-operate, u.s., daß."""
    marked = pc.match_substring_regex(keys, r"\pL[-.'ß]").to_numpy(False) & (kinds < Kind.NUMBER)
    found = map(_respelt, keys.filter(marked).to_pylist(), lemmas.filter(marked).to_pylist())
    return pc.replace_with_mask(lemmas, marked, pa.array(found, pa.string()))


@lru_cache(1 << 16)
def _respelt(key: str, lemma: str) -> str:
    *pieces, last = key.split("-")
    if key.replace(".", "").replace("'", "").casefold() == lemma.casefold():
        return key
    if pieces and lemma.startswith(start := "".join(pieces)) and lemma != start:
        return "-".join([*pieces, lemma.removeprefix(start)])
    return key if pieces and last and lemma == key.replace("-", "") else lemma


def _tallies(tokens: Tokens, language: str) -> dict[str, np.ndarray]:
    """By type: its uses, and those that tell a name from a word and a transcriber's remark from speech."""
    ids, keys, forms = tokens.ids.astype(np.intp), tokens.types["key"], tokens.types["form"]
    counts, content = tokens.counts(), tokens.kinds == Kind.CONTENT
    capital = pc.match_substring_regex(forms, r"^#?\p{Lu}").to_numpy()
    lower = pc.match_substring_regex(forms, r"^#?\p{Ll}").to_numpy()

    def after(mask: np.ndarray) -> np.ndarray:
        """The tokens that follow one of some types in their document."""
        follows = np.append(False, mask.take(ids))
        follows[tokens.bounds] = False
        return follows[:-1]

    def tally(chosen: np.ndarray) -> np.ndarray:
        return np.bincount(ids[chosen], minlength=len(counts))

    opened = np.flatnonzero(after(_among(keys, "(["))[:-1])
    tallies = {
        "count": counts,
        "lower": counts * lower,
        "capital": tally(after((tokens.kinds <= Kind.NUMBER) | _among(keys, ",")) & capital.take(ids)),
        "upper": counts * pc.match_substring_regex(forms, r"^\p{Lu}\P{Ll}+$").to_numpy(),
        "bracketed": tally(opened[_among(keys, ")].").take(ids[opened + 1])]),
        "as_noun": 0 * counts,
    }
    if language in languages.CAPITALISE_NOUNS:
        first = after(_among(keys, languages.word_class(language, "Articles")))
        adjective = first & (content & lower).take(ids)
        # A name takes no ending but the genitive's.
        stems, lemmas = (pc.replace_substring_regex(one, "[-']|s$", "") for one in (keys, tokens.types["lemma"]))
        inflected = pc.not_equal(stems, lemmas).to_numpy()
        placed = first | np.append(False, adjective[:-1]) | after(tokens.kinds == Kind.NUMBER)
        tallies["as_noun"] = np.where(inflected, counts, tally(placed))
    return tallies


def _among(strings: pa.Array | pa.ChunkedArray, some: Sequence[str] | frozenset[str]) -> np.ndarray:
    return pc.is_in(strings, pa.array([*some], pa.string())).to_numpy(False)
