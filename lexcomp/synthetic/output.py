"""Writing a generated corpus to disk as it is drawn."""

import os
import zipfile
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from lexcomp.errors import InputError
from lexcomp.synthetic.forms import Form, documents
from lexcomp.synthetic.spec import Spec
from lexcomp.units import label

_GENRES = ("fic", "mag", "news", "nf")


def write(spec: Spec, path: str | os.PathLike[str], form: Form = "lemmas", *, zipped: bool = False) -> Path:
    """Write lemmas or text as one Parquet file, posts as a folder with a Parquet file a unit, and wlp as a folder
    with a file a document or, if `zipped`, a zip a decade. A folder must be new or empty."""
    path, batches = Path(path), documents(spec, form)
    if zipped and form != "wlp":
        raise InputError("Only the wlp form is zipped.")
    if form == "wlp" and spec.unit != "year":
        raise InputError("wlp files are dated by the year, so the spec's unit must be the year.")
    if form not in ("posts", "wlp"):
        _parquet(path, batches)
        return path
    path.mkdir(parents=True, exist_ok=True)
    if any(path.iterdir()):
        raise InputError(f"{path}: the folder is not empty, and two corpora would be mixed.")
    if form == "posts":
        for step, group in enumerate(_by_unit(spec, batches)):
            _parquet(path / f"{label(spec.first_unit + step, spec.unit)}.parquet", group)
    elif zipped:
        for decade, members in groupby(_wlp_files(batches), lambda member: member[0] // 10 * 10):
            with zipfile.ZipFile(path / f"wlp_{decade}s.zip", "w") as archive:
                for _, name, content in members:
                    archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)
    else:
        for _, name, content in _wlp_files(batches):
            (path / name).write_bytes(content)
    return path


def _by_unit(spec: Spec, batches: Iterable[pa.RecordBatch]) -> Iterator[Iterator[pa.RecordBatch]]:
    def unit(batch: pa.RecordBatch) -> object:
        time = batch["created_at"][0].as_py()
        return time.year if spec.unit == "year" else time.date()

    return (group for _, group in groupby(batches, unit))


def _parquet(path: Path, batches: Iterator[pa.RecordBatch]) -> None:
    first = next(batches)
    path.parent.mkdir(parents=True, exist_ok=True)
    with pq.ParquetWriter(path, first.schema, use_dictionary=False) as writer:
        for batch in chain([first], batches):
            writer.write_batch(batch)


def _wlp_files(batches: Iterable[pa.RecordBatch]) -> Iterator[tuple[int, str, bytes]]:
    for batch in batches:
        year = batch["year"][0].as_py()
        for number, rows in zip(batch["id"].to_pylist(), batch["text"].cast(pa.binary()).to_pylist(), strict=True):
            genre = _GENRES[int(number) % len(_GENRES)]
            yield year, f"{genre}_{year}_{number}.txt", f"@@{number}\t\t\r\n".encode() + rows
