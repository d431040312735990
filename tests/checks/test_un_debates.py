"""The answers and the checks on the UN General Debate Corpus."""

import json
import subprocess
import sys

import pytest

from lexcomp import checks
from lexcomp.ingest.job import ingest
from lexcomp.jobs import analyse

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def analysed(shared, tmp_path_factory, spark):
    store = tmp_path_factory.mktemp("un") / "store"
    ingest([shared / "data" / "ungdc_tokens.parquet"], store, {"text": {"tokenized": True}})
    return store, analyse(store, {})


def assert_matches_the_key(shared, store, key, n, adjusted_r2, p):
    files = [shared / "yardstick/compare.py", shared / f"expected/{key}.csv", store / "results/targets.csv"]
    subprocess.run([sys.executable, *files], check=True)
    fit = json.loads((store / "results/regression.json").read_text())["fits"]["paper"]
    assert (fit["n"], fit["adjusted_r2"]) == (n, pytest.approx(adjusted_r2, abs=1e-4))
    assert fit["coefficients"]["advection"]["p"] == pytest.approx(p, abs=0.006)


def test_the_defaults_match_the_yardstick(shared, analysed):
    assert_matches_the_key(shared, analysed[0], "ungdc_default", 226, 0.2324, 0.85)


def test_the_papers_preset_matches_the_authors_script(shared, cli, tmp_path):
    source = shared / "data/ungdc_tokens.parquet"
    assert cli("run", source, "--tokenized", "--store", tmp_path, "--config", "karjus2020").code == 0
    assert_matches_the_key(shared, tmp_path, "ungdc_authors_script", 228, 0.2524, 0.88)


def test_known_replacements_are_strong(analysed):
    table = analysed[1].replacements.query("strength == 'strong'").set_index(["word", "loser"])
    for pair in ("issue question", "border frontier", "nuclear atomic", "current present", "allow permit"):
        assert table.relation[tuple(pair.split())] == "word"
    assert table.relation["connection", "connexion"] == "spelling"


def test_the_papers_null_is_rarely_significant(analysed):
    table = checks.run("null", analysed[0], {}).tables["null"].set_index("null")
    assert table.share_significant["paper"] <= 0.07 < table.share_significant["own_cosines"]


def test_osce_from_csce_is_stable(analysed):
    losers = checks.run("stability", analysed[0], {}).tables["stability_losers"].set_index(["word", "loser"])
    assert losers.share["osce", "csce"] >= 0.95
