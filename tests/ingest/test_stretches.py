"""A large corpus's tables are added up once for each stretch of time."""

import shutil

import pytest

from lexcomp.analysis import stretches
from lexcomp.analysis.corpus import Corpus
from lexcomp.ingest.configuration import settings_for
from lexcomp.ingest.job import ingest
from lexcomp.query.parts import parts_for
from lexcomp.report.steps import Steps
from lexcomp.report.vocabulary import vocabulary
from lexcomp.spark.workers import InProcess
from lexcomp.store import derived
from lexcomp.store.commits import Store
from tests.ingest.test_posts import POSTS, feed, post
from tests.stores import write_jsonl

pytestmark = pytest.mark.slow


def tallied(store, layer=None, workers=InProcess()):  # noqa: B008
    opened = Store.open(store)
    settings = settings_for(opened.manifest, {"space": {"min_vocabulary": 1}} | (layer or {}))
    with opened.lease():
        corpus = Corpus.read(parts_for(opened, settings, InProcess()), settings, workers)
    own = corpus.frequencies
    page = vocabulary(corpus, Steps.over(range(own.units[0], own.units[-1] + 1), settings.calendar), (), ())
    return [*own.words], own.counts.toarray().tolist(), own.authors.toarray().tolist(), page.forms, page.counts.tolist()


@pytest.fixture
def store(tmp_path, monkeypatch, spark):
    monkeypatch.setattr("lexcomp.analysis.corpus.LARGE", 0)
    monkeypatch.setattr(stretches, "_WORDS", 2500)  # three or four days
    write_jsonl(tmp_path / "a.jsonl", feed())
    ingest([tmp_path / "a.jsonl"], tmp_path / "store", POSTS)
    return tmp_path / "store"


def entries(store):
    return {path.name for path in (store / "cache/stretches").glob("*")}


def test_a_late_post_redoes_only_its_stretch_and_a_deletion_removes_it(store, tmp_path):
    first, before = tallied(store), entries(store)
    write_jsonl(tmp_path / "b.jsonl", [post(1, 5, "w1 w2 latecomer")])
    ingest([tmp_path / "b.jsonl"], store, {})
    found, after = tallied(store), entries(store)
    assert "latecomer" in found[0] and "latecomer" not in first[0]
    assert len(before) == len(after) > 6 and len(after - before) == 2

    derived.forget(opened := Store.open(store), [min(part.unit for part in opened.manifest.parts) + 5])
    assert entries(store) == before & after
    shutil.rmtree(store / "cache")
    assert tallied(store, workers=None) == found and not entries(store)


def test_other_settings_and_damage_never_give_wrong_tables(store, tmp_path):
    (tmp_path / "merge.csv").write_text("slogan,campaign\n")
    layers = [{}, {"corpus": {"bin": 2}}, {"words": {"merge": str(tmp_path / "merge.csv")}}]
    expected = [tallied(store, layer, workers=None) for layer in layers]
    assert [tallied(store, layer) for layer in layers] == expected and expected[0] not in expected[1:]
    for path in (store / "cache/stretches").iterdir():
        path.write_bytes(path.read_bytes()[:-20])
    assert tallied(store, workers=None) == tallied(store) == expected[0]
