"""The same stages through Spark Connect."""

import subprocess
import sys
from dataclasses import replace

import pandas as pd
import pytest

from lexcomp import synthetic
from lexcomp.errors import InputError
from lexcomp.spark import session
from tests.cluster import servers
from tests.stores import SPEC, assert_same_results, tables

pytestmark = pytest.mark.slow

CANCELLING = """
import sys, time
from concurrent.futures import wait
from lexcomp.machine import in_background
from lexcomp.settings.tree import Spark
from lexcomp.spark.tasks import Cluster

cluster = Cluster(Spark(master=sys.argv[1]))
assert cluster.map("Starting", abs, [-1], sys.argv[2]) == [1]
stage = in_background(lambda: cluster.map("Sleeping", time.sleep, [600], sys.argv[2]))
while not wait([stage], 1).done:
    cluster.cancel()
assert stage.exception()
"""


def test_results_through_connect_equal_local_modes(cli, tmp_path):
    feed = pd.read_parquet(synthetic.write(replace(SPEC, documents=SPEC.documents // 2), tmp_path / "feed", "posts"))
    late = feed[:20].assign(created_at=feed.created_at.max())  # ids that stand in two units take the shuffle
    late.to_parquet(tmp_path / "feed" / "late.parquet")
    run = ["run", tmp_path / "feed", "--span", SPEC.span, "--min-count", SPEC.min_count // 2]
    run += ["--set", "text.posts=true", "--set", "targets.min_user_ratio=0"]
    assert cli(*run, "--store", tmp_path / "local").code == 0

    with servers.connect_server(tmp_path) as (url, server):
        run += ["--store", tmp_path / "remote", "--master", url, "--set", "spark.distribute=true"]
        without_java = servers.bare_environment(JAVA_HOME=str(tmp_path), PATH="")
        command = [sys.executable, "-m", "lexcomp", *map(str, run)]
        done = subprocess.run(command, env=without_java, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        assert servers.exposed(server) == []
        cancelling = [sys.executable, "-c", CANCELLING, url, tmp_path]
        assert subprocess.run(cancelling, env=without_java, timeout=120).returncode == 0
    assert all(f"{stage}..." in done.stderr for stage in ("Checking executors", "Matching ids", "Onsets"))
    assert tables(tmp_path / "remote") == tables(tmp_path / "local")
    assert_same_results(tmp_path / "remote" / "results", tmp_path / "local" / "results")


@pytest.mark.parametrize(
    ("parameters", "message"), [(";user_id=hush", "no Spark Connect server answers"), (";hush", "Write a Spark")]
)
def test_a_bad_address_is_reported_without_its_parameters(monkeypatch, parameters, message):
    monkeypatch.setattr(session, "_CONNECT_SECONDS", 1)
    with pytest.raises(InputError, match=message) as raised:
        session.start(f"sc://127.0.0.1:{servers.free_ports(1)[0]}/{parameters}")
    assert "hush" not in str(raised.value)
