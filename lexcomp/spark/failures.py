"""A failed Spark job as a short message: its cause and the fix, without the Java trace."""

import contextlib
import re
from collections.abc import Iterator

from lexcomp.errors import InputError

_ARCHIVE = "Ship the archive of `make dist` with --archives, and point PYSPARK_PYTHON at its Python."
_LESS_MEMORY = "Give each core more memory (spark.executor.memoryOverhead on a cluster), or lower spark.part_tokens."
OUT_OF_MEMORY = f"a task ran out of memory. {_LESS_MEMORY}"

# The first pattern that matches names the cause.
_CAUSES = {
    r"No module named '([\w.]+)'": "the executors' Python has no {}. " + _ARCHIVE,
    r"Cannot run program \"([^\"]+)\"": "the executors have no {}. " + _ARCHIVE,
    r"PYTHON_VERSION_MISMATCH": "the executors and the driver have different versions of Python. " + _ARCHIVE,
    r"Can't get attribute '\w+' on <module 'lexcomp": "the executors have another version of lexcomp. " + _ARCHIVE,
    r"No space left on device|Disk quota exceeded": "a disk is full. Free some space, or move spark.local.dir.",
    r"maxResultSize": "its results were over spark.driver.maxResultSize. Set that to 32m or more.",
    r"OutOfMemoryError|JVM OOM": "Java ran out of memory. Raise spark.executor.memory or spark.driver.memory.",
    r"MemoryError|exceeding (?:physical )?memory limits|OOMKilled": OUT_OF_MEMORY,
    r"Python worker exited unexpectedly": f"a Python worker died, most often for lack of memory. {_LESS_MEMORY}",
    r"ExecutorLostFailure|Master removed our application|FetchFailed": (
        "executors were lost too often. See their logs, and run it again."
    ),
    r"SparkContext was shut down|stopped SparkContext|Answer from Java side is empty|Connection (?:refused|reset)"
    r"|UNAVAILABLE|RETRIES_EXCEEDED": "Spark has stopped, or can't be reached. Run it again.",
}


class JobFailed(InputError):
    """Spark gave up on a stage. Nothing of that stage is committed."""

    @classmethod
    def of(cls, stage: str, cause: str) -> "JobFailed":
        return cls(f"The stage '{stage}' failed: {cause}")


def first_line(error: BaseException) -> str:
    """Without any token or password, which a master's URL can hold."""
    line = str(getattr(error, "java_exception", error)).strip().partition("\n")[0]
    return re.sub(r"(?i)(token=|password=|secret=)[^;\s'\"]+|(?<=://)[^/@\s]+(?=@)", r"\1***", line)[:300]


@contextlib.contextmanager
def explained(stage: str) -> Iterator[None]:
    from py4j.protocol import Py4JError
    from pyspark.errors import PySparkException, PythonException

    try:
        yield
    except (Py4JError, PySparkException, ConnectionError) as error:
        text = f"{error} {error.__cause__ or ''}"
        for pattern, cause in _CAUSES.items():
            if found := re.search(pattern, text):
                raise JobFailed.of(stage, cause.format(*found.groups())) from None
        if isinstance(error, PythonException) or "api.python.PythonException" in text:
            raise  # a fault of lexcomp's own: the task's Python trace is what mends it
        where = "Spark's log has more; outside spark-submit, set LEXCOMP_SPARK_LOG to a file to keep it."
        raise JobFailed.of(stage, f"{first_line(error).rstrip('.')}. {where}") from None
