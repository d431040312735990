"""Scheduling and its failures, in local mode."""

import errno
import os
import pickle
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import psutil
import pytest

from lexcomp import files
from lexcomp.errors import InputError
from lexcomp.settings.tree import Spark
from lexcomp.spark import executor, failures
from lexcomp.spark.tasks import Cluster
from tests.cluster.servers import exposed, listening


@pytest.fixture
def cluster(spark):
    return Cluster(Spark(), spark)


def test_local_mode_listens_only_on_loopback(cluster, spark, tmp_path):
    assert cluster.map("Adding", abs, [-1, 2], str(tmp_path)) == [1, 2]
    jvm = psutil.Process(spark.sparkContext._gateway.proc.pid)
    assert len(listening(jvm)) >= 3  # Py4J, RPC and the block manager
    assert exposed(jvm) + exposed(psutil.Process()) == []


def test_large_items_and_results_go_through_files_that_are_then_removed(cluster, tmp_path):
    items = [np.arange(1 << 20), np.arange(3, dtype=np.int8)]
    assert all(
        map(np.array_equal, cluster.map("Turning", np.invert, items, str(tmp_path / "scratch")), map(np.invert, items))
    )
    assert os.listdir(tmp_path / "scratch") == []  # the folder is made only by a write


@pytest.mark.parametrize(
    ("function", "item", "cause"),
    [
        (bytearray, 1 << 60, "a task ran out of memory"),
        (os._exit, 9, "a Python worker died"),
        (pickle.loads, b"cabsent\nname\n.", "the executors' Python has no absent"),
    ],
)
def test_a_failed_job_is_one_line(cluster, tmp_path, function, item, cause):
    with pytest.raises(failures.JobFailed, match=f"^The stage 'Trying' failed: {cause}[^\n]*$"):
        cluster.map("Trying", function, [item], str(tmp_path))
    assert cluster.map("Again", abs, [-1], str(tmp_path)) == [1]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_in_a_task_is_raised_as_itself(cluster, tmp_path):
    with pytest.raises(OSError, match="No space left") as raised:
        cluster.map("Writing", partial(Path.write_bytes, Path("/dev/full")), [b"x"], str(tmp_path))
    assert raised.value.errno == errno.ENOSPC


def test_an_error_passes_through_the_shuffle(cluster, tmp_path):
    with pytest.raises(FileNotFoundError, match="gone"):
        cluster.repeated("Matching", files.read, [str(tmp_path / "gone")])


def test_executors_with_other_versions_are_refused(cluster, tmp_path, monkeypatch):
    monkeypatch.setattr("lexcomp.spark.session.is_local", lambda session: False)
    monkeypatch.setattr(executor, "VERSION", "99")
    with pytest.raises(InputError, match="but the driver has lexcomp 99"):
        cluster.map("Adding", abs, [1], str(tmp_path))


def test_a_message_holds_no_token():
    line = failures.first_line(ValueError("Bad URL 'sc:/host/;token=hush' or https://me:hush@host\n\tat Java"))
    assert line == "Bad URL 'sc:/host/;token=***' or https://***@host"


@pytest.mark.slow
def test_a_dead_jvm_is_one_line(tmp_path):
    program = """
import functools, os, sys
from lexcomp.errors import InputError
from lexcomp.settings.tree import Spark
from lexcomp.spark.tasks import Cluster
cluster = Cluster(Spark())
try:
    cluster.map("Trying", functools.partial(os.kill, cluster.engine._gateway.proc.pid), [9], ".")
except InputError as error:
    sys.exit(str(error))
"""
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert done.stderr == "The stage 'Trying' failed: Spark has stopped, or can't be reached. Run it again.\n"
