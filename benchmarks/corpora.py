"""The benchmarks' inputs. Generated ones are kept in the folder that LEXCOMP_BENCH names, and made once."""

import os
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from lexcomp import ingest, synthetic

WORK = Path(os.environ.get("LEXCOMP_BENCH", "build/bench")).resolve()


def shared(name: str) -> Path:
    if "LEXCOMP_SHARED" not in os.environ:
        sys.exit("Set LEXCOMP_SHARED to the folder that holds the UN corpus and the yardstick.")
    return Path(os.environ["LEXCOMP_SHARED"], name).resolve()


def store(name: str) -> Path:
    """A store of one of the reference corpora. Delete it after a change to how text is read."""
    if not (path := WORK / f"store-{name}").exists():
        ingest(shared(f"data/{name}.parquet"), path)
    return path


def generated(name: str, spec: synthetic.Spec, form: synthetic.Form) -> Path:
    path = WORK / name
    if not path.exists():
        WORK.mkdir(parents=True, exist_ok=True)
        synthetic.write(spec, WORK / f"{os.getpid()}-{name}", form).rename(path)
    return path


def coha(scale: float, form: synthetic.Form = "lemmas") -> Path:
    return generated(f"coha-{scale}.{'wlp' if form == 'wlp' else 'parquet'}", synthetic.coha(scale), form)


def with_rare_words(scale: float) -> Path:
    """COHA's shape with 3% more words from an endless Zipfian tail, so that the vocabulary grows by Heaps' law."""
    if not (path := WORK / f"coha-{scale}-rare.parquet").exists():
        source, random, draft = pq.ParquetFile(coha(scale)), np.random.default_rng(0), path.with_suffix(".partial")
        with pq.ParquetWriter(draft, source.schema_arrow, use_dictionary=False) as writer:
            for batch in source.iter_batches(1000):
                ranks = (60_000 * (1 + random.pareto(0.8, (len(batch), 40)))).astype(int).tolist()
                pairs = zip(batch["text"].to_pylist(), ranks, strict=True)
                texts = pa.array(
                    [text + "".join(f" x{rank}" for rank in own) for text, own in pairs], batch["text"].type
                )
                writer.write_batch(batch.set_column(batch.schema.get_field_index("text"), "text", texts))
        draft.rename(path)
    return path


def feed(scale: float) -> Path:
    return generated(f"feed-{scale}", synthetic.feed(scale), "posts")
