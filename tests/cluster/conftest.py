import os
import shutil
import subprocess
from pathlib import Path

import pytest

from lexcomp import files
from tests.cluster import servers
from tests.cluster.submitting import Site


def _named_by(variable):
    if not os.environ.get(variable):
        pytest.skip(f"{variable} is not set: run `make test-cluster`")
    return Path(os.environ[variable]).resolve(strict=True)


@pytest.fixture(scope="package")
def s3(tmp_path_factory):
    """The server's process and a client's environment, which this process is given too."""
    with (
        servers.seaweedfs(_named_by("LEXCOMP_TEST_WEED"), tmp_path_factory.mktemp("s3")) as (process, credentials),
        pytest.MonkeyPatch.context() as patch,
    ):
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            patch.delenv(name)
        for name, value in credentials.items():
            patch.setenv(name, value)
        files.write("s3://lexcomp/first", b"x")  # the first write is slow, as it makes the volumes
        yield process, credentials


@pytest.fixture(scope="package")
def site(s3, tmp_path_factory):
    archive, folder = _named_by("LEXCOMP_TEST_ARCHIVE"), tmp_path_factory.mktemp("site")
    (unpacked := folder / "unpacked").mkdir()
    subprocess.run(["tar", "-xzf", archive, "-C", unpacked], check=True)
    with servers.standalone(folder, s3[1]) as (master, processes):
        yield Site(master, [*processes, s3[0]], s3[1], archive, unpacked / "bin" / "python", folder)
    for large in [unpacked, *(path for host in servers.HOSTS for path in folder.glob(f"{host}/*/*/environment*"))]:
        shutil.rmtree(large) if large.is_dir() else large.unlink()
