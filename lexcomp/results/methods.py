"""A paragraph for a paper's methods section. It names no account and no file."""

from typing import Any

from lexcomp.model.replacements.standings import enough
from lexcomp.settings import Settings
from lexcomp.store.manifest import Manifest

_REFERENCE = (
    "Reference: Karjus, A., Blythe, R. A., Kirby, S. and Smith, K. (2020). Communicative need modulates competition "
    "in language change. arXiv:2006.09277."
)


def paragraph(manifest: Manifest, settings: Settings, run: dict[str, Any]) -> str:
    libraries = ", ".join(f"{name} {run['libraries'][name]}" for name in ("numpy", "scipy", "statsmodels"))
    software = f"The analysis was made with lexcomp {run['lexcomp']} ({libraries})."
    sentences = _corpus(manifest, settings, run["store"]), _words(manifest, settings, run["store"]), _search(run)
    return " ".join(filter(None, (*sentences, _model(settings), software, _REFERENCE)))


def _corpus(manifest: Manifest, settings: Settings, size: dict[str, Any]) -> str:
    text, calendar = settings.text, settings.calendar
    conditions = [_condition(column, values) for column, values in settings.corpus.where.items()]
    chosen = f" ({'; '.join(conditions)})" if conditions else ""
    extent = ""
    if size["units"]:
        extent = f" in {_counted(size['units'], calendar.name)}, {size['first']} to {size['last']}"
    origins = manifest.roles.get("dated_by") or [f"the column {name!r}" for name in manifest.roles.get("date", ())]
    dated = f" Dates come from {' or '.join(origins)}." if origins else ""  # an upgraded store has no record of it
    cleaned = f" Days are those of {text.timezone}. Retweets and duplicates were removed." if text.posts else ""
    words = "tokens" if text.tokenized else "running words"
    documents = _counted(size["documents"], "post" if text.posts else "document")
    return f"The corpus has {size['words']:,} {words} in {documents}{chosen}{extent}.{dated}{cleaned}"


def _condition(column: str, values: tuple[str, ...]) -> str:
    negated, name = column.endswith("!"), column.removesuffix("!")
    if name == "author":
        return f"{'leaving out' if negated else 'only'} {_counted(len(values), 'chosen author')}"
    return f"{name}{' other than' * negated} {' or '.join(value or 'missing' for value in values)}"


def _words(manifest: Manifest, settings: Settings, size: dict[str, Any]) -> str:
    text, words, phrases = settings.text, settings.words, settings.phrases
    if text.tokenized:
        source = "The text came as lemmas, and was used as given."
    else:
        lemmatizer = manifest.fingerprints.get("lemmatizer", "the built-in lemmatizer")
        own = f"{lemmatizer} (language {text.language})"
        tags = " and ".join(f"the source's {name} tagging" if name else own for name in size["tagsets"]) or own
        stops = (
            "function words" if text.stop_list is None else f"a list of {_counted(len(text.stop_list), 'stop word')}"
        )
        short = f"lemmas under {text.min_length} letters"
        source = f"Lemmas come from {tags}. The competition model leaves out {stops}, numbers and {short}."
    names = f"{_counted(size['masked_names'], 'name')} (over {words.name_share:.0%} of mid-sentence uses capitalised)"
    steps = {
        f"masking {names}": size["masked_names"],
        f"ignoring {_counted(len(words.ignore), 'word')}": words.ignore,
        f"merging {_counted(len(words.merge), 'word')} into others": words.merge,
        f"joining {_counted(len(phrases.pairs or ()), 'listed two-word unit')}": phrases.pairs,
        f"joining two-word units (PMI of {phrases.min_pmi:g} or more)": phrases.enabled and phrases.pairs is None,
    }
    done = ", ".join(step for step, applies in steps.items() if applies)
    return f"{source} {f'After {done}, it' if done else 'The model'} counts {size['lemmas']:,} lemmas."


def _search(run: dict[str, Any]) -> str:
    if not (search := run.get("search", {})).get("shuffles"):
        return ""
    return (
        f"Replacements were sought among {search['terms']:,} words and two-word phrases with "
        f"{enough(search, ' or more')}, as pairs in which one took the other's share of the same contexts; a strong "
        f"pair changed more than any did in {_counted(search['shuffles'], 'shuffle')} of the documents' dates."
    )


def _model(settings: Settings) -> str:
    targets, space, topic, unit = settings.targets, settings.space, settings.topic, settings.calendar.name
    moved, span = ("fell", "earlier") if targets.falling else ("rose", "later")
    spread = f", with a median of {targets.min_user_ratio:g} authors a use or more" if settings.text.posts else ""
    script = ", selected as the authors' script does" if targets.selection == "script" else ""
    return (
        f"Following Karjus et al. (2020), targets are words whose frequency {moved} by a log change of at least "
        f"{targets.min_change:g} between adjacent spans of {targets.span} {unit}s, with at least {targets.min_count:,} "
        f"uses in the {span} span, in at least {targets.min_spread:.0%} of its {unit}s, and no {unit} with a z-score "
        f"of {targets.max_peak:g} or more{spread}{script}. Neighbours come from LSA ({space.dimensions} dimensions) "
        f"of PPMI in a window of {space.window}, over words with at least {settings.min_vocabulary:,} uses. Advection "
        f"is the weighted mean log change of the {topic.size} context words of highest PPMI in a window of "
        f"{topic.window}. "
        "The test of its effect compares targets with placebos, steady words given the same gain; that test is "
        "lexcomp's, not the paper's."
    )


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
