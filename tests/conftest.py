import os
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from lexcomp.cli import main
from lexcomp.spark import session

settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


def pytest_collection_modifyitems(items):
    for item in items:
        if "shared" in item.fixturenames:
            item.add_marker(pytest.mark.shared)


@pytest.fixture(scope="session")
def shared():
    folder = os.environ.get("LEXCOMP_SHARED")
    if not folder or not Path(folder, "samples").is_dir():
        pytest.skip("LEXCOMP_SHARED doesn't name the folder of reference data")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def spark():
    return session.with_sql(session.start())


class Finished(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Runs a command in this process, so that all tests share one JVM."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Finished(stop.value.code, *capsys.readouterr())

    return run
