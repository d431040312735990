"""Each stage on one core, beside its peer."""

import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy.sparse.linalg import eigsh
from threadpoolctl import threadpool_limits

from benchmarks import corpora
from benchmarks.measuring import Cost, call, row
from lexcomp import files, readers
from lexcomp.ingest.tables import pair_table
from lexcomp.ingest.tokenizing import Assigned, Tokenizing
from lexcomp.model import sparse
from lexcomp.model.lsa import Span
from lexcomp.model.svd import truncated_svd
from lexcomp.settings import Settings
from lexcomp.spark import session
from lexcomp.store.pseudonyms import Pseudonyms
from lexcomp.text.lemmas import Lemmas
from lexcomp.text.lemmatize import Lemmatizer
from lexcomp.text.strings import split

_PEER_SHARE = 40  # spaCy reads one document in this many, and its time is scaled by words


def text() -> None:
    import spacy

    settings, source = Settings(), corpora.shared("data/ungdc.parquet")
    splits = readers.plan(files.find(source)[0], settings)
    batches = [batch.documents for one in splits for batch in readers.read(one, settings)]
    texts = [text for batch in batches for text in batch["text"].to_pylist()]
    words, sample = sum(len(text.split()) for text in texts), texts[::_PEER_SHARE]
    nlp = spacy.blank("en")
    nlp.add_pipe("lemmatizer", config={"mode": "lookup"}).initialize()
    theirs = call(lambda: [[t.lemma_ for t in doc if t.is_alpha and not t.is_stop] for doc in nlp.pipe(sample)], 2)
    lemmatize = Lemmatizer(settings)
    list(lemmatize(batches[0].slice(0, 1), Counter()))  # both sides have loaded their dictionaries
    ours = call(lambda: [list(lemmatize(batch, Counter())) for batch in batches])
    scaled = Cost(theirs.seconds * words / sum(len(text.split()) for text in sample))
    row(f"{words / 1e6:.0f}M words of raw text to lemmas", ours, "spaCy's `nlp.pipe`, lookup lemmas", scaled)


def wlp() -> None:
    settings, found = Settings(), files.find(corpora.coha(0.05, "wlp"))
    rows = sum(Path(file.url).read_bytes().count(b"\n") for file in found)
    with tempfile.TemporaryDirectory() as scratch:
        stage = Tokenizing(settings, Pseudonyms(""), scratch)
        cost = call(
            lambda: stage.read([Assigned(1, one, file, ()) for file in found for one in readers.plan(file, settings)])
        )
    row(f"{rows / 1e6:.0f}M wlp rows in {len(found):,} files to staged lemmas", cost)


def _lemmas(texts: pa.ChunkedArray) -> Lemmas:
    words, ids, bounds = split(texts)
    return Lemmas(words, ids, bounds, np.zeros(len(ids), np.uint8))


def svd() -> None:
    table = pq.read_table(corpora.shared("data/ungdc_tokens.parquet"), filters=[("year", "in", range(1978, 1988))])
    lemmas = _lemmas(table["text"])
    size = len(lemmas.words)
    counts = sparse.triangle(pair_table(lemmas), np.arange(size), size)
    matrix = Span([counts], np.bincount(lemmas.ids), 20).matrix()
    exact, found = matrix.astype(float), {}
    exact.sort_indices()
    ours = call(lambda: found.update(ours=truncated_svd(matrix, 100)), 3)
    theirs = call(lambda: found.update(theirs=eigsh(exact, 100, v0=np.ones(exact.shape[0]))), 3)
    spaces = [vectors * values for values, vectors in found.values()]
    a, b = (space / np.linalg.norm(space, axis=1, keepdims=True) for space in spaces)
    work = f"rank-100 SVD, {len(a):,} words, {matrix.nnz / 1e6:.1f}M non-zeros"
    row(f"{work} (cosines within {abs(a @ a.T - b @ b.T).max():.0e})", ours, "`eigsh`, float64", theirs)


def pairs() -> None:
    from pyspark.sql import SparkSession, Window, functions

    source = corpora.shared("data/ungdc_tokens.parquet")

    def ours() -> None:
        years = (
            pq.read_table(source, use_threads=False).group_by("year", use_threads=False).aggregate([("text", "list")])
        )
        for texts in years["text_list"]:
            pair_table(_lemmas(texts.values))

    def theirs() -> None:
        documents = spark.read.parquet(str(source)).withColumn("document", functions.monotonically_increasing_id())
        words = documents.select("year", "document", functions.posexplode(functions.split("text", " ")))
        order = Window.partitionBy("document").orderBy("pos")
        ahead = functions.array(*(functions.lead("col", distance).over(order) for distance in (1, 2)))
        near = words.select("year", functions.col("col").alias("word"), ahead.alias("ahead"))
        found = near.select("year", "word", functions.posexplode("ahead")).where("col != word")
        sides = functions.least("word", "col"), functions.greatest("word", "col")
        weights = found.groupBy("year", *sides).agg(functions.sum(2 - functions.col("pos")))
        weights.write.format("noop").mode("overwrite").save()

    cost = call(ours, 2)
    assert not session.running(), "the peer needs a JVM with Spark's own defaults"
    options = {"spark.driver.memory": "4g", "spark.sql.shuffle.partitions": 4, "spark.ui.enabled": False}
    options |= {"spark.driver.host": "127.0.0.1", "spark.ui.showConsoleProgress": False, "spark.log.level": "ERROR"}
    spark = SparkSession.builder.master("local[1]").config(map=options).getOrCreate()
    row("pairs within 2 of 14M lemmas, from text", cost, "Spark SQL: explode, window, groupBy", call(theirs, 2))
    spark.stop()


def main() -> None:
    pa.set_cpu_count(1)
    with threadpool_limits(1):
        for stage in (text, wlp, svd, pairs):
            stage()
