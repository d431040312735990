"""Starting Spark, and the few calls that differ between a classic session and Spark Connect."""

from __future__ import annotations

import contextlib
import os
import shutil
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any

from lexcomp.errors import InputError
from lexcomp.machine import cores

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

# The JVM only schedules, so a quick start matters more than its peak speed.
_JVM_OPTIONS = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData -Xlog:disable"
_STARTING = threading.Lock()


def submitted() -> bool:
    """Whether spark-submit started this process, and so has chosen the master and memory."""
    return "PYSPARK_GATEWAY_PORT" in os.environ


def running() -> bool:
    sql = sys.modules.get("pyspark.sql")
    return getattr(getattr(sql, "SparkSession", None), "_instantiatedSession", None) is not None


def start_in_background(master: str | None) -> Future[SparkSession]:
    """A daemon thread, so that an error elsewhere needn't wait for the JVM."""
    future: Future[SparkSession] = Future()

    def run() -> None:
        try:
            with _STARTING:
                future.set_result(start(master))
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def start(master: str | None = None) -> SparkSession:
    """The caller's or the submitter's session if there is one, else local mode with nothing to configure."""
    from pyspark.sql import SparkSession

    master = master or os.environ.get("SPARK_REMOTE")
    if master and master.startswith("sc://"):
        try:
            return SparkSession.builder.remote(master).getOrCreate()
        except ImportError:
            raise InputError("Spark Connect needs an extra: pip install 'lexcomp[connect]'.") from None
    if active := SparkSession.getActiveSession() or SparkSession._instantiatedSession:
        return active
    builder = SparkSession.builder.appName("lexcomp")
    if submitted():
        return builder.getOrCreate()
    _require_java()
    master = master or f"local[{cores()}]"
    options = {
        "spark.driver.extraJavaOptions": _JVM_OPTIONS,
        "spark.ui.showConsoleProgress": "false",
    }
    if master.startswith("local"):
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
        options |= _local_options()
    try:
        _launch_jvm(options)
        return builder.master(master).config(map=options).getOrCreate()  # type: ignore[arg-type]
    except Exception as error:
        cause = str(getattr(error, "java_exception", error)).splitlines()[0]
        raise InputError(f"Spark did not start: {cause} It needs Java 17 or later, and a valid --master.") from None


def _local_options() -> dict[str, str]:
    import psutil

    # The data lives in the Python workers; the heap holds only plans and small results.
    heap = min(max(psutil.virtual_memory().total // 16 >> 20, 512), 4096)
    return {
        "spark.driver.memory": f"{heap}m",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.sql.shuffle.partitions": str(2 * cores()),
        "spark.sql.codegen.wholeStage": "false",
        "spark.sql.artifact.isolation.enabled": "false",
    }


def _require_java() -> None:
    home = os.environ.get("JAVA_HOME")
    if not shutil.which("java", path=os.path.join(home, "bin") if home else None):
        where = f"JAVA_HOME ({home}) holds no Java" if home else "there is no Java on the PATH"
        raise InputError(f"Spark needs Java 17 or later, and {where}. Install one, or set JAVA_HOME.")


def _launch_jvm(options: dict[str, str]) -> None:
    """Launch the JVM here rather than through the builder, to send its log to LEXCOMP_SPARK_LOG or nowhere."""
    from pyspark import SparkConf, SparkContext
    from pyspark.java_gateway import launch_gateway

    if SparkContext._gateway is None:
        with open(os.environ.get("LEXCOMP_SPARK_LOG", os.devnull), "ab") as log:
            conf = SparkConf(loadDefaults=False).setAll(list(options.items()))
            SparkContext._ensure_initialized(gateway=launch_gateway(conf, {"stdout": log, "stderr": log}))


def is_connect(session: SparkSession) -> bool:
    return ".connect." in type(session).__module__


def is_local(session: SparkSession) -> bool:
    return not is_connect(session) and session.sparkContext.master.startswith("local")


def slots(session: SparkSession) -> int:
    """How many tasks can run at once. Connect doesn't tell, so its shuffle width stands in."""
    if is_connect(session):
        return min(int(session.conf.get("spark.sql.shuffle.partitions") or 1), 64)
    return session.sparkContext.defaultParallelism


@contextlib.contextmanager
def watch(session: SparkSession, update: Callable[[int], None]) -> Iterator[None]:
    """Report the number of finished tasks while a job runs."""
    if is_connect(session):

        def handler(stages: Any, inflight_tasks: int, operation_id: str | None, done: bool) -> None:
            update(sum(stage.num_completed_tasks for stage in stages or ()))

        session.registerProgressHandler(handler)  # type: ignore[arg-type]
        try:
            yield
        finally:
            session.removeProgressHandler(handler)  # type: ignore[arg-type]
        return
    tracker, finished = session.sparkContext.statusTracker(), threading.Event()

    def poll() -> None:
        while not finished.wait(0.5):
            stages = [tracker.getStageInfo(stage) for stage in tracker.getActiveStageIds()]
            if any(stages):
                update(max(stage.numCompletedTasks for stage in stages if stage))

    threading.Thread(target=poll, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
