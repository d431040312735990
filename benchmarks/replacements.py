"""Known answers for the search for replacements. CORPUS is a Parquet table with `text`, and `year` or `date`.

python -m benchmarks.replacements planted CORPUS [SEEDS]    are replacements that were planted in real text found?
python -m benchmarks.replacements shuffled CORPUS [SEEDS]   is any pair strong once the dates are shuffled?
python -m benchmarks.replacements generated [SEEDS]         are `synthetic`'s pairs found, and its distractors not?
"""

import sys
import tempfile
from contextlib import contextmanager
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lexcomp import synthetic
from lexcomp.analysis.replacements import searching
from lexcomp.ingest.configuration import settings_for
from lexcomp.ingest.job import ingest
from lexcomp.query.parts import parts_for
from lexcomp.spark.workers import InProcess
from lexcomp.store.commits import Store
from lexcomp.text.languages import function_words, lemmatizer
from lexcomp.text.strings import split

BANDS = (100, 300, 1_000, 3_000, 10_000, 50_000)  # of the real word's uses
EACH = 20  # words in a band
LAST_SHARE = 0.9  # of the uses in the contexts that change
FIRST_SEED = 100  # lower ones were used in building the search


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


def searched(source, folder, layer=None):
    ingest([source], folder / "store", layer or {})
    store = Store.open(folder / "store")
    with searching(parts_for(store, settings_for(store.manifest, {}), InProcess()), tuple, InProcess()) as found:
        return found()


def searched_table(corpus):
    with scratch() as folder:
        pq.write_table(corpus, folder / "corpus.parquet", compression="none", row_group_size=500)
        return searched(folder / "corpus.parquet", folder)


def dated_by(corpus):
    return "year" if "year" in corpus.column_names else "date"


def plant(corpus, seed):
    """Move a growing share of some English words' uses to invented words, over 10 to 40 years.

    It happens only before half to four fifths of the strings that follow the word.
    """
    rng, (strings, ids, bounds) = np.random.default_rng(seed), split(corpus["text"])
    years = pc.utf8_slice_codeunits(corpus[dated_by(corpus)].cast(pa.string()), 0, 4).cast(pa.int32()).to_numpy()
    pieces = strings.to_pandas().str.extract(r"^([a-z]{4,})([,.;:?]?)$").assign(uses=np.bincount(ids))
    lemma = lemmatizer("en")
    pieces["lemma"] = pieces[0].map({form: lemma(form) for form in pieces[0].dropna().unique()})
    uses = pieces.groupby("lemma").uses.sum().drop(list(function_words("en")), errors="ignore")
    chosen = uses.groupby(pd.cut(uses, BANDS), observed=True).apply(
        lambda band: band.sample(frac=1, random_state=rng)[:EACH]
    )
    truth = chosen.rename_axis(["band", "loser"]).reset_index()
    length = rng.integers(10, 41, len(truth))
    start = rng.integers(years.min() + 5, years.max() - 4 - length)
    names = ["".join(one) + "x" for one in product(["zo", "qui", "vle", "mra", "thu", "gni", "plo", "dwe"], repeat=4)]
    truth["word"] = rng.choice(names, len(truth), replace=False)
    truth["middle"], reach = start + length / 2, rng.uniform(0.5, 0.8, len(truth))

    number = pd.Index(truth.loser).get_indexer(pieces.lemma)
    at = np.flatnonzero(number[ids[:-1]] >= 0)
    own, year = number[ids[at]], years[np.searchsorted(bounds, at, "right") - 1]
    context = pd.util.hash_array(ids[at + 1].astype(np.int64) * len(truth) + own) / 2.0**64
    share = LAST_SHARE * np.clip((year - start[own]) / length[own], 0, 1)
    ids = ids.copy()
    ids[at[(context < reach[own]) & (rng.random(len(at)) < share)]] += len(strings)
    invented = pa.array(truth.word.to_numpy()[number] + pieces[1].fillna("").to_numpy(), strings.type)
    tokens = pa.LargeListArray.from_arrays(bounds, pa.concat_arrays([strings, invented]).take(ids))
    text = pc.binary_join(tokens, pa.scalar(" ", strings.type))
    return corpus.set_column(corpus.column_names.index("text"), "text", text), truth


def matched(truth, pairs):
    """Each planted pair with whether it is listed, is its word's best, and is strong."""
    pairs = pairs.assign(best=~pairs.sort_values("score", ascending=False).word.duplicated())
    found = truth.merge(pairs, "left", ["word", "loser"])
    return found.assign(listed=found.score.notna(), best=found.best.eq(True), strong=found.strength == "strong")


def planted(path, seeds=1):
    corpus, rows, wrong = pq.read_table(path), [], 0
    for seed in range(FIRST_SEED, FIRST_SEED + int(seeds)):
        changed, truth = plant(corpus, seed)
        pairs = searched_table(changed).tables["replacements"]
        rows.append(matched(truth, pairs))
        wrong += ((pairs.strength == "strong") & pairs.word.isin(truth.word)).sum() - rows[-1].strong.sum()
    found = pd.concat(rows)
    found["error"] = (found.crossover_unit - found.middle).abs()
    found["covered"] = found.middle.between(found.crossover_low_unit, found.crossover_high_unit)
    found["covered"] = found.covered.astype(float).where(found.error.notna())
    means = {name: (name, "mean") for name in ("listed", "best", "strong", "covered")}
    print(
        found.groupby("band", observed=True).agg(planted=("word", "size"), **means, error=("error", "median")).round(2)
    )
    print(
        f"error of the crossover in years: median {found.error.median():.2f}, 90% below {found.error.quantile(0.9):.2f}"
    )
    print(f"intervals that hold the true date: {found.covered.mean():.0%}; strong pairs with a wrong loser: {wrong}")


def shuffled(path, seeds=3):
    corpus = pq.read_table(path)
    name = dated_by(corpus)
    for seed in range(FIRST_SEED, FIRST_SEED + int(seeds)):
        dates = corpus[name].take(np.random.default_rng(seed).permutation(len(corpus)))
        found = searched_table(corpus.set_column(corpus.column_names.index(name), name, dates))
        pairs, movers = found.tables["replacements"], found.tables["movers"]
        print(
            f"seed {seed}: {(pairs.strength == 'strong').sum()} strong of {len(pairs)} pairs, {len(movers)} movers; "
            f"highest z {pairs.z.max():.1f} against chance {found.summary['chance']}"
        )


def recovery(spec, form):
    with scratch() as folder:
        layer = spec.layer | {"text": spec.layer["text"] | {"posts" if form == "posts" else "tokenized": True}}
        source = synthetic.write(spec, folder / ("posts" if form == "posts" else "corpus.parquet"), form)
        pairs, truth = searched(source, folder, layer).tables["replacements"], synthetic.Truth(spec)
    found = matched(
        pd.DataFrame([(one.word, one.loser) for one in truth.replacements], columns=["word", "loser"]), pairs
    )
    strong, distractors = pairs[pairs.strength == "strong"], {one.word for one in truth.distractors}
    return dict(found[["listed", "best", "strong"]].mean()) | {
        "other_strong": len(strong) - found.strong.sum(),
        "distractors": len(distractors),
        "distractors_listed": len(distractors & {*pairs.word, *pairs.loser}),
        "distractors_strong": len(distractors & {*strong.word, *strong.loser}),
    }


def generated(seeds=3):
    for form, changes in {"lemmas": {}, "posts": FEED}.items():
        specs = (replace(synthetic.small(seed), **changes) for seed in range(FIRST_SEED, FIRST_SEED + int(seeds)))
        print(form, pd.DataFrame(recovery(spec, form) for spec in specs).mean().round(2).to_dict())


FEED = {"unit": "day", "start": "2020-01-01", "units": 40, "span": 10, "documents": 100_000, "length": 9}
FEED |= {"authors": 5_000, "books": 0, "campaigns": 4}

if __name__ == "__main__":
    {"planted": planted, "shuffled": shuffled, "generated": generated}[sys.argv[1]](*sys.argv[2:])
