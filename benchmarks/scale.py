"""Generated corpora of the paper's sizes."""

import json
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import fmean

from benchmarks import corpora
from benchmarks.commands import compare, yardstick
from benchmarks.measuring import Cost, lexcomp, release, row

RESULTS = corpora.WORK / "coha-results"
_DAILY = 7  # a block of the feed, so that one of the days settles it


def _run(command: Callable[..., Cost], source: Path, *flags: str, keep: Path | None = None) -> Cost:
    with tempfile.TemporaryDirectory(dir=corpora.WORK) as store:
        cost = command("run", source, "--store", store, *flags)
        if keep:
            shutil.copytree(Path(store, "results"), keep, dirs_exist_ok=True)
        return cost


def coha() -> None:
    source = corpora.coha(1)
    ours, theirs = _run(lexcomp, source, "--tokenized", keep=RESULTS), _run(release, source, "--tokenized")
    row("`run --tokenized`, COHA's shape", ours, "0.1.0", theirs)
    row("its onsets", Cost(ours.stages["Onsets"]), "0.1.0's", Cost(theirs.stages["Onsets"]))
    print(f"| its report | {(RESULTS / 'report.html').stat().st_size / 1e6:.1f} MB | | | |")


def memory() -> None:
    """The driver's, with ten times the text. At a tenth it does the model's work itself, and at a quarter no longer."""
    for scale in (0.1, 0.25, 1):
        with tempfile.TemporaryDirectory() as results:
            cost = _run(lexcomp, corpora.with_rare_words(scale), "--tokenized", keep=Path(results))
            words = json.loads(Path(results, "run.json").read_text())["funnel"]["words"]
        print(f"| the driver, {scale} of COHA's shape, {words:,} distinct words | {cost.driver:.2f} GB | | | |")


def wlp() -> None:
    source = corpora.coha(1, "wlp")
    theirs, store = _run(release, source), corpora.WORK / "store-coha"  # which the queries' benchmark then asks
    shutil.rmtree(store, ignore_errors=True)
    row("`run`, 400M wlp rows", lexcomp("run", source, "--store", store), "0.1.0", theirs)


def answers() -> None:
    """After `coha`: its targets must be the yardstick's."""
    row("the yardstick, COHA's shape", yardstick(corpora.coha(1), corpora.WORK))
    compare(corpora.WORK, RESULTS)


def feed() -> None:
    """The last days are held back for the daily job. One alone would be at the mercy of the machine's speed."""
    days = sorted(corpora.feed(1).iterdir())
    first = days[:-_DAILY]
    with tempfile.TemporaryDirectory(dir=corpora.WORK) as store:
        whole = lexcomp("run", *first, "--config=twitter", "--store", store)
        costs = []
        for day in range(1, _DAILY + 1):
            costs.append(cost := lexcomp("run", *days[: len(first) + day], "--store", store))
            until = json.loads(Path(store, "results/run.json").read_text())["search"]["until"]
            what = f"one more day{', with an onset' * ('Onsets' in cost.stages)}, settled until {until}"
            row(what, cost, "the whole `run`", whole)
        row("their mean", Cost(fmean(cost.seconds for cost in costs)), "the whole `run`", whole)
    with tempfile.TemporaryDirectory(dir=corpora.WORK) as store:
        row("`run`, the feed", whole, "0.1.0", release("run", *first, "--config=twitter", "--store", store))
