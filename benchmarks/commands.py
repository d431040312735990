"""Whole commands on the UN corpus and the tweets, each as its own process."""

import shutil
import sys
import tempfile
from collections.abc import Callable
from itertools import count
from pathlib import Path

from benchmarks import corpora
from benchmarks.measuring import Cost, by_turns, lexcomp, process, release, row


def yardstick(source: Path, folder: Path) -> Cost:
    return process(sys.executable, corpora.shared("yardstick/yardstick.py"), source, folder / "yardstick.csv")


def compare(folder: Path, results: Path) -> None:
    """Stops the benchmark unless the results are the yardstick's."""
    process(sys.executable, corpora.shared("yardstick/compare.py"), folder / "yardstick.csv", results / "targets.csv")


def spark_start() -> Cost:
    """A session with Spark's own defaults, and no task."""
    builder = "SparkSession.builder.config('spark.driver.host', '127.0.0.1').config('spark.ui.enabled', False)"
    return process(sys.executable, "-c", f"from pyspark.sql import SparkSession; {builder}.getOrCreate()")


def peers() -> None:
    """Beside the baseline search, and beside 0.1.0."""
    with tempfile.TemporaryDirectory() as name:
        stores = (Path(name, str(number)) for number in count())

        def anew(command: Callable[..., Cost], *arguments: object) -> Callable[[], Cost]:
            return lambda: command(*arguments, next(stores))

        for title, file in {"UN": "ungdc", "court": "scotus"}.items():
            source, search = corpora.shared(f"data/{file}.parquet"), corpora.shared("yardstick/replacements.py")
            ours, theirs = by_turns(
                anew(lexcomp, "run", source, "--store"), anew(process, sys.executable, search, source)
            )
            row(f"`run`, raw {title} text", ours, "the baseline", theirs)
        lemmas, posts = corpora.shared("data/ungdc_tokens.parquet"), corpora.shared("data/reddit.parquet")
        asked = {
            "`run --tokenized`, UN lemmas": ("run", lemmas, "--tokenized", "--store"),
            "the same with `--config karjus2020`": ("run", lemmas, "--tokenized", "--config=karjus2020", "--store"),
            "`slang`, 5.5M words of Reddit": ("slang", posts, "--out"),
        }
        for work, arguments in asked.items():
            ours, theirs = by_turns(anew(lexcomp, *arguments), anew(release, *arguments))
            row(work, ours, "0.1.0", theirs)


def main() -> None:
    lemmas, raw = corpora.shared("data/ungdc_tokens.parquet"), corpora.shared("data/ungdc.parquet")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        store, peer, start = folder / "lemmas", yardstick(lemmas, folder), spark_start()
        row("`run --tokenized`, UN lemmas", lexcomp("run", lemmas, "--tokenized", "--store", store), "yardstick", peer)
        compare(folder, store / "results")
        script = "import sys, lexcomp; lexcomp.run(*sys.argv[1:], settings={'text.tokenized': True})"
        api = process(sys.executable, "-c", script, lemmas, folder / "api")
        row("the same through `lexcomp.run`", api, "yardstick", peer)
        submit = Path(sys.executable).with_name("spark-submit"), "--conf", "spark.driver.host=127.0.0.1", "--conf"
        job = "spark.ui.enabled=false", "jobs/run.py", lemmas, "--tokenized", "--store", folder / "submitted"
        row("the same through `spark-submit`", process(*submit, *job), "yardstick", peer)
        lexcomp("run", raw, "--store", folder / "raw")
        row("`explain` of a target", lexcomp("explain", "nuclear", "--store", folder / "raw"), "Spark's start", start)
        row("`ingest` with nothing new", lexcomp("ingest", raw, "--store", folder / "raw"), "Spark's start", start)
        tweets = corpora.shared("data/tweets_2020.parquet")
        row("`run`, 242,000 tweets", lexcomp("run", tweets, "--config", "twitter", "--store", folder / "tweets"))

        shutil.rmtree(store / "cache")
        uncached = lexcomp("analyse", "--store", store)
        row("`analyse` again, UN lemmas", lexcomp("analyse", "--store", store), "an uncached `analyse`", uncached)
        for check in ("null", "stability", "sweep"):
            row(f"`check {check}`", lexcomp("check", check, "--store", store), "an uncached `analyse`", uncached)
