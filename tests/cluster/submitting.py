"""Submitting to the test cluster, and moving files to and from its S3."""

import json
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from benchmarks import events
from lexcomp import files
from tests.cluster import servers

ROOT = Path(__file__).parents[2]
FAULTS = Path(__file__).with_name("faults.py")


@dataclass
class Finished:
    code: int
    folder: Path

    @property
    def log(self):
        return (self.folder / "driver.log").read_text()

    @property
    def codes(self):
        """Of the commands that faults.py ran."""
        return [int(code) for code in re.findall(r"^Exit code (\d+)", self.log, re.M)]

    @property
    def messages(self):
        return re.findall(r"^lexcomp: (.*)", self.log, re.M)

    @property
    def tasks(self):
        return events.tasks(self.folder / "events")

    def succeeded(self):
        assert self.code == 0 and not any(self.codes), self.log[-4000:]
        return self


@dataclass
class Site:
    master: str
    processes: list
    credentials: dict
    archive: Path
    python: Path  # of the archive, unpacked once, so that most tests needn't ship it
    folder: Path

    def started(self, folder, script, *arguments, flags=(), conf=None, ready=""):
        """The driver runs on the archive's Python, outside the checkout."""
        options = {
            "master": self.master,
            "driver.host": "127.0.0.1",
            "ui.enabled": "false",
            "cores.max": 2,
            "executor.cores": 1,
            "executor.instances": 2,
            "executor.memory": "512m",
            "driver.memory": "512m",
            "driver.extraJavaOptions": servers.QUICK_JVM,
            "executor.extraJavaOptions": servers.QUICK_JVM,
            "executorEnv.NUMBA_CACHE_DIR": self.folder / "numba",
            "sql.shuffle.partitions": 2,
            "local.dir": folder,
            "pyspark.driver.python": self.python,
            "pyspark.python": self.python,
        }
        options |= events.options(folder / "events") | (conf or {})
        command = [servers.SPARK_HOME / "bin" / "spark-submit", "--properties-file", ROOT / "conf/spark-small.conf"]
        command += [*servers.conf_flags(options), *flags, script, *arguments]
        environment = servers.bare_environment(NUMBA_CACHE_DIR=str(self.folder / "numba"), **self.credentials)
        return servers.running(command, folder / "driver.log", environment, ready)

    def submit(self, script, *arguments, beside=None, **options):
        """`beside` names files to copy into the driver's working folder."""
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        for name, source in (beside or {}).items():
            copy(source, folder / name)
        with self.started(folder, script, *arguments, **options) as driver:
            return Finished(driver.wait(1200), folder)

    def job(self, name, *arguments, **options):
        return self.submit(ROOT / "jobs" / f"{name}.py", *arguments, **options)

    def with_faults(self, *steps, **options):
        return self.submit(FAULTS, plan(*steps), flags=["--py-files", FAULTS], **options)


def plan(*steps):
    return json.dumps([[fault, [*map(str, arguments)]] for fault, *arguments in steps])


def copy(source, target):
    """A file or a folder, to or from S3."""
    source = str(source)
    for file in [files.stat(source)] if files.stat(source) else files.walk(source):
        files.write(f"{target}{file.url.removeprefix(source)}", files.read(file.url), durable=False)
    return target
