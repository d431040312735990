"""Generated corpora of the paper's sizes."""

import tempfile
from pathlib import Path

from benchmarks import corpora
from benchmarks.commands import compare, yardstick
from benchmarks.measuring import Cost, lexcomp, row


def _run(source: Path, *flags: str) -> Cost:
    with tempfile.TemporaryDirectory(dir=corpora.WORK) as store:
        return lexcomp("run", source, "--store", store, *flags)


def coha() -> None:
    lemmas, tenth, wlp = corpora.coha(1), corpora.coha(0.1), corpora.coha(1, "wlp")
    with tempfile.TemporaryDirectory(dir=corpora.WORK) as name:
        folder = Path(name)
        ours = lexcomp("run", lemmas, "--tokenized", "--store", folder / "store")
        # Thresholds shrink with the corpus, so that the tenth has targets too.
        row("`run --tokenized`, COHA's shape", ours, "a tenth of it", _run(tenth, "--tokenized", "--min-count=20"))
        tagged, peer = _run(wlp), yardstick(lemmas, folder)
        row("`run --tokenized`, COHA's shape", ours, "yardstick", peer)
        row("`run`, the same as 400M wlp rows", tagged, "yardstick, on lemmas", peer)
        compare(folder, folder / "store")


def feed() -> None:
    whole, tenth = (
        _run(corpora.feed(scale), "--config=twitter", f"--min-count={200 * scale:.0f}") for scale in (1, 0.1)
    )
    row("`run`, a feed of 431M words", whole, "a tenth of it", tenth)
