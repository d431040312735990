"""A driver for spark-submit that runs lexcomp's commands with a fault switched on.

Its argument is JSON: a list of [fault, arguments]. It prints each command's exit code. Executors import it too.
"""

import json
import os
import sys
import time
from functools import partial
from pathlib import Path
from unittest.mock import patch

import psutil

from lexcomp.cli import main
from lexcomp.spark.session import application
from lexcomp.spark.tasks import Cluster
from lexcomp.store.commits import Store

_struck = set()


def _wait(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def _sabotaged(function, marker, straggle, item):
    """The work is done first, so that a lost attempt leaves its files behind."""
    from pyspark import TaskContext

    result, task = function(item), TaskContext.get()
    if task.partitionId() == 0 and task.attemptNumber() == 0:
        marker.touch()
        next(p for p in psutil.Process().parents() if "CoarseGrainedExecutorBackend" in " ".join(p.cmdline())).kill()
        os._exit(1)
    if task.partitionId() == 0:  # a speculative copy must not end the stage before the loss is seen
        _wait(lambda: marker.exists() and time.time() - marker.stat().st_mtime > 2)
    if straggle and task.partitionId() == 1 and task.attemptNumber() == 0:
        _wait(lambda: False)  # until Spark kills it, when its copy has finished
    return result


def _listed(function, item):
    return list(function(item))


def executors(command):
    """Kill an executor the first time that each stage runs. In two stages, also stall a task."""
    from faults import _listed, _sabotaged  # under names that executors can import

    def striking(method, lazy):
        def wrapper(self, name, function, items, *rest):
            if items and (key := (name, command == "slang")) not in _struck:
                _struck.add(key)
                straggle = command != "slang" and name in ("Reading", "Counting")
                marker = Path(f"killed-{len(_struck)}").absolute()
                function = partial(_sabotaged, partial(_listed, function) if lazy else function, marker, straggle)
            return method(self, name, function, items, *rest)

        return wrapper

    return patch.multiple(Cluster, map=striking(Cluster.map, False), repeated=striking(Cluster.repeated, True))


def stall(command):
    """Do all the work, and then wait to be killed instead of committing."""

    def commit(*_):
        print("About to commit", flush=True)
        _wait(lambda: False)

    return patch.object(Store, "commit", commit)


def race(command):
    """Commit at the same moment as the driver in a neighbouring folder."""
    original = Store.commit

    def commit(*arguments):
        Path("ready").touch()
        _wait(lambda: len(list(Path("..").glob("*/ready"))) == 2)
        return original(*arguments)

    return patch.object(Store, "commit", commit)


def none(command):
    return patch.dict({})


if __name__ == "__main__":
    with application():
        for fault, arguments in json.loads(sys.argv[1]):
            with globals()[fault](arguments[0]):
                try:
                    main(arguments)
                except SystemExit as stop:
                    print(f"Exit code {stop.code}", flush=True)
