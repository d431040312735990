"""The retrieval figures of docs/slang.md, from the Reddit table and glossaries in the folder LEXCOMP_SHARED names.

python benchmarks/slang_scores.py              the scores from counts
python benchmarks/slang_scores.py RESULTS      the same for a finished run, which may have had --shift
"""

import os
import sys
import tempfile
from itertools import product

import numpy as np
import pandas as pd

from lexcomp import settings, slang
from lexcomp.slang import results, retrieval, scores

SHOWN = ["average_precision", "reciprocal_rank", "recall_10"]


def by_community(words, score):
    rows = {name: retrieval.figures(score[own.index], own.in_glossary) for name, own in words.groupby("community")}
    return pd.DataFrame(rows).T[SHOWN].dropna()


def held_out(words, variants):
    """Each community is scored with the variant that does best on all the others."""
    precision = pd.DataFrame({key: by_community(words, score).average_precision for key, score in variants.items()})
    chosen = {name: precision.drop(name).mean().idxmax() for name in precision.index}
    print("chosen:", pd.Series(chosen).value_counts().to_dict())
    return pd.concat([variants[key][words.community == name] for name, key in chosen.items()])


def compare(words, name, baseline):
    """The ratio of mean average precisions, with a 95% bootstrap interval over communities."""
    ours, theirs = (by_community(words, words[column]).average_precision.to_numpy() for column in (name, baseline))
    draws = np.random.default_rng(0).integers(len(ours), size=(10_000, len(ours)))
    low, high = np.percentile(ours[draws].mean(1) / theirs[draws].mean(1), [2.5, 97.5])
    print(
        f"{name} / {baseline}: {ours.mean() / theirs.mean():.2f}x ({low:.2f} to {high:.2f}), "
        f"better in {(ours > theirs).sum()} of {len(ours)}"
    )


def report(words):
    with_model = "surprise" in words
    words = words[words.groupby("community").in_glossary.transform("any")].copy()
    if with_model:
        variants = {weight: scores.model_score(words, weight) for weight in (0, 0.5, 1, 1.5, 2)}
    else:
        variants = {f"{a}, {b}": scores.count_score(words, a, b) for a, b in product((0, 2, 4, 6), repeat=2)}
    words["held_out"] = held_out(words, variants)
    names = ["held_out", *results.scores_in(words)]
    subsets = {"All words": words, "Words mostly not in capitals": words[words.capitals <= 0.5]}
    if with_model:
        subsets["Words that the model measured"] = words[words["shift"].notna()]
    for title, subset in subsets.items():
        chance = subset.groupby("community").in_glossary.mean().mean()
        print(f"\n{title}: {subset.in_glossary.sum()} terms; chance {chance:.3f}")
        print(pd.DataFrame({name: by_community(subset, subset[name]).mean() for name in names}).T.round(3).to_string())
        for name in "held_out", "score":
            compare(subset, name, "count_score" if with_model else "npmi")
    print()
    for name, own in words.groupby("community"):
        print(f"{name}:", *(own.word + np.where(own.in_glossary, "*", "")).head(20))


def main(finished=None):
    if finished:
        return report(pd.read_parquet(f"{finished}/words.parquet"))
    data = f"{os.environ['LEXCOMP_SHARED']}/data"
    chosen = settings.load(slang={"glossary": f"{data}/glossaries.csv"}, report={"examples": False})
    with tempfile.TemporaryDirectory() as out:
        return report(slang.find(f"{data}/reddit.parquet", out, chosen).words)


if __name__ == "__main__":
    main(*sys.argv[1:])
