"""Starting Spark, and the few calls that differ between a classic session and Spark Connect."""

from __future__ import annotations

import contextlib
import logging
import os
import re
import shutil
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any, cast

from lexcomp.errors import InputError
from lexcomp.machine import cores, in_background
from lexcomp.spark.failures import first_line

if TYPE_CHECKING:
    from pyspark import SparkContext
    from pyspark.sql import SparkSession

    Engine = SparkSession | SparkContext

# The JVM only schedules, so a quick start matters more than its peak speed.
_JVM_OPTIONS = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData -Xlog:disable -XX:MetaspaceSize=256m"
# In local mode it loads nothing but Spark's own classes.
_UNVERIFIED = "-XX:+IgnoreUnrecognizedVMOptions -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote"
_STARTING = threading.Lock()
_CONNECT_SECONDS = 20
_LOCAL_TRIES = 3  # of a task; unless told, local mode retries nothing


def submitted() -> bool:
    """Whether spark-submit started this process, and so has chosen the master and memory."""
    return "PYSPARK_GATEWAY_PORT" in os.environ


def running() -> bool:
    return getattr(getattr(sys.modules.get("pyspark"), "SparkContext", None), "_active_spark_context", None) is not None


def start_in_background(master: str | None) -> Future[Engine]:
    import pyspark.sql  # noqa: F401  # here, because two threads that import NumPy at once can deadlock

    def alone() -> Engine:
        with _STARTING:
            return start(master)

    return in_background(alone)


def start(master: str | None = None) -> Engine:
    """The caller's session if there is one. Else only a context, since Spark SQL would double the time to start.

    It is the submitter's, or in local mode with nothing to configure.
    """
    from pyspark.sql import SparkSession

    master = master or os.environ.get("SPARK_REMOTE")
    if master and master.startswith("sc://"):
        return _connect(master)
    if active := SparkSession.getActiveSession() or SparkSession._instantiatedSession:
        return active
    if submitted() or running():
        with _starting("Check the options of spark-submit."):
            return _open_context({})
    _require_java()
    master = master or f"local[{cores()},{_LOCAL_TRIES}]"
    options = {
        "spark.driver.extraJavaOptions": _JVM_OPTIONS,
        "spark.ui.showConsoleProgress": "false",
    }
    if master.startswith("local"):
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
        options |= _local_options()
        _use_own_spark()
    site = f" SPARK_HOME must hold Spark {_version()}." if "SPARK_HOME" in os.environ else ""
    with _starting(f"It needs Java 17 or later, and a valid --master.{site}"):
        _launch_jvm(options)
        return _open_context(options | {"spark.master": master})


def _open_context(options: dict[str, str]) -> SparkContext:
    from pyspark import SparkConf, SparkContext

    return SparkContext.getOrCreate(SparkConf().setAppName("lexcomp").setAll([*options.items()]))


def with_sql(engine: Engine) -> SparkSession:
    from pyspark.sql import SparkSession

    return SparkSession.builder.getOrCreate() if is_bare(engine) else cast("SparkSession", engine)


@contextlib.contextmanager
def _starting(advice: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise InputError(f"Spark did not start: {first_line(error).rstrip('.')}. {advice}") from None


def _connect(url: str) -> SparkSession:
    from pyspark.sql import SparkSession

    if _version().startswith("3."):
        raise InputError(f"Spark Connect needs PySpark 4.0 or later, and this is {_version()}.")
    try:
        import grpc
        from pyspark.sql.connect.client import DefaultChannelBuilder
    except ImportError:
        raise InputError("Spark Connect needs lexcomp's extra `connect`. Install lexcomp again with it.") from None
    try:
        address = DefaultChannelBuilder(url)
    except Exception:  # its message quotes the URL's parameters
        raise InputError("Write a Spark Connect URL as sc://HOST:PORT, or sc://HOST:PORT/;name=value.") from None
    with _starting("Check --master."):
        with address.toChannel() as channel:  # the client itself would try for ten minutes in silence
            try:
                grpc.channel_ready_future(channel).result(_CONNECT_SECONDS)
            except grpc.FutureTimeoutError:
                raise ConnectionError(f"no Spark Connect server answers at {address.endpoint}") from None
        return SparkSession.builder.remote(url).getOrCreate()


@contextlib.contextmanager
def application() -> Iterator[None]:
    """Under spark-submit, start the session at once and stop it at the end.

    YARN's cluster mode fails a driver that starts none, even one that has nothing to do.
    """
    if not submitted():
        yield
        return
    starting = start_in_background(None)
    try:
        yield
    finally:
        if not starting.exception():
            starting.result().stop()


def _version() -> str:
    import pyspark

    return pyspark.__version__


def _use_own_spark() -> None:
    """A site's SPARK_HOME may hold another version, and its defaults are for the cluster."""
    import pyspark

    if os.path.isdir(os.path.join(own := os.path.dirname(pyspark.__file__), "jars")):
        os.environ["SPARK_HOME"] = own
        os.environ.pop("SPARK_CONF_DIR", None)


def _local_options() -> dict[str, str]:
    import psutil

    # The data lives in the Python workers; the heap holds only plans and small results.
    heap = min(max(psutil.virtual_memory().total // 16 >> 20, 512), 4096)
    return {
        "spark.driver.memory": f"{heap}m",
        "spark.driver.extraJavaOptions": f"{_JVM_OPTIONS} {_UNVERIFIED}",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.python.daemon.module": "lexcomp.spark.daemon",
        # Or glibc would hand a batch's memory back to the system, and have it cleared again for the next.
        "spark.executorEnv.MALLOC_TRIM_THRESHOLD_": str(256 << 20),
        "spark.executorEnv.MALLOC_MMAP_THRESHOLD_": str(32 << 20),
        "spark.executorEnv.GLIBC_TUNABLES": os.environ.get("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1"),  # large pages
        "spark.executorEnv.ARROW_DEFAULT_MEMORY_POOL": os.environ.get("ARROW_DEFAULT_MEMORY_POOL", "system"),
        "spark.sql.shuffle.partitions": str(2 * cores()),
        "spark.sql.codegen.wholeStage": "false",
        "spark.sql.artifact.isolation.enabled": "false",
    }


def _require_java() -> None:
    if os.path.isdir(own := os.path.join(sys.prefix, "lib", "jvm")):  # where `make setup` and conda put one
        os.environ["JAVA_HOME"] = own
    home = os.environ.get("JAVA_HOME")
    if not shutil.which("java", path=os.path.join(home, "bin") if home else None):
        where = f"JAVA_HOME ({home}) holds no Java" if home else "there is no Java on the PATH"
        raise InputError(f"Spark needs Java 17 or later, and {where}. Install one, or set JAVA_HOME.")


def _launch_jvm(options: dict[str, str]) -> None:
    """Launch the JVM here rather than through the builder, to send its log to LEXCOMP_SPARK_LOG or nowhere."""
    from pyspark import SparkConf, SparkContext
    from pyspark.java_gateway import launch_gateway

    if SparkContext._gateway is None:
        # When the JVM dies, Py4J logs a trace for each call, on the root logger.
        logging.getLogger().addFilter(lambda record: f"{os.sep}py4j{os.sep}" not in record.pathname)
        os.environ.setdefault("SPARK_LAUNCHER_OPTS", _JVM_OPTIONS)
        with open(os.environ.get("LEXCOMP_SPARK_LOG", os.devnull), "ab") as log:
            conf = SparkConf(loadDefaults=False).setAll(list(options.items()))
            SparkContext._ensure_initialized(gateway=launch_gateway(conf, {"stdout": log, "stderr": log}))


def is_connect(engine: Engine) -> bool:
    return ".connect." in type(engine).__module__


def is_bare(engine: Engine) -> bool:
    """Whether it is a context with no session."""
    return hasattr(type(engine), "parallelize")


def context_of(engine: Engine) -> SparkContext:
    return cast("SparkContext", engine) if is_bare(engine) else with_sql(engine).sparkContext


def is_local(engine: Engine) -> bool:
    return not is_connect(engine) and str(context_of(engine).master).startswith("local")


def _setting(engine: Engine, name: str) -> str:
    return (with_sql(engine).conf if is_connect(engine) else context_of(engine).getConf()).get(name, None) or ""


def tries(engine: Engine) -> int:
    """How often Spark runs a task that fails."""
    if re.match(r"local(?:$|\[)", master := _setting(engine, "spark.master")):
        return int(given[1]) if (given := re.search(r",\s*(\d+)", master)) else 1
    return int(_setting(engine, "spark.task.maxFailures") or 4)


def slots(engine: Engine) -> int:
    """How many tasks can run at once. Connect doesn't tell, so its shuffle width stands in."""
    if is_connect(engine):
        width = with_sql(engine).conf.get("spark.sql.shuffle.partitions") or ""
        return min(int(width), 64) if width.isdigit() else 64
    context = context_of(engine)
    if is_local(engine):
        return context.defaultParallelism

    def number(name: str, default: int = 0) -> int:
        return int(context.getConf().get(f"spark.{name}", str(default)))

    # Executors may not have arrived yet, so count those that were asked for.
    executors = max(number("executor.instances"), min(number("dynamicAllocation.maxExecutors"), 1000))
    asked = number("cores.max") or executors * number("executor.cores", 1)
    return number("default.parallelism") or max(asked, context.defaultParallelism) // number("task.cpus", 1) or 1


@contextlib.contextmanager
def named(engine: Engine, name: str, tag: str) -> Iterator[None]:
    """Show this thread's jobs under a name in Spark's web UI and event log, and let `cancel` find them by a tag."""
    with contextlib.ExitStack() as undo:
        if is_connect(engine):
            with_sql(engine).addTag(tag)
            undo.callback(with_sql(engine).removeTag, tag)
        else:
            context = context_of(engine)
            before = context.getLocalProperty("spark.job.description")
            context.setJobDescription(name)
            undo.callback(context.setJobDescription, before)  # type: ignore[arg-type]
            context.addJobTag(tag)
            undo.callback(context.removeJobTag, tag)
        yield


def cancel(engine: Engine, tag: str) -> None:
    with contextlib.suppress(Exception):  # if Spark has stopped, so have its jobs
        if is_connect(engine):
            with_sql(engine).interruptTag(tag)
        else:
            context_of(engine).cancelJobsWithTag(tag)


@contextlib.contextmanager
def watch(engine: Engine, update: Callable[[int], None]) -> Iterator[None]:
    """Report the number of finished tasks while a job runs."""
    if is_connect(engine):
        session = with_sql(engine)

        def handler(stages: Any, inflight_tasks: int, operation_id: str | None, done: bool) -> None:
            update(sum(stage.num_completed_tasks for stage in stages or ()))

        session.registerProgressHandler(handler)  # type: ignore[arg-type]
        try:
            yield
        finally:
            session.removeProgressHandler(handler)  # type: ignore[arg-type]
        return
    tracker, finished = context_of(engine).statusTracker(), threading.Event()

    def poll() -> None:
        with contextlib.suppress(Exception):  # if Spark has stopped, the job itself says so
            while not finished.wait(0.5):
                stages = [tracker.getStageInfo(stage) for stage in tracker.getActiveStageIds()]
                if any(stages):
                    update(max(stage.numCompletedTasks for stage in stages if stage))

    threading.Thread(target=poll, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
