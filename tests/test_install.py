"""lexcomp installed outside the checkout, with this environment's dependencies."""

import os
import site
import subprocess
import sys
from dataclasses import replace

import pandas as pd
import pytest

from lexcomp import synthetic
from scripts.dist import ROOT, build_wheel, copy_sources
from tests.stores import SPEC

pytestmark = pytest.mark.slow


def git_url(folder):
    git = ["git", "-C", copy_sources(folder), "-c", "user.name=Tests", "-c", "user.email=tests@example.org"]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-q", "--no-gpg-sign", "-m", "All"]):
        subprocess.run([*git, *arguments], check=True)
    return f"git+{folder.as_uri()}"


def package_files(folder):
    found = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {path.as_posix() for path in found if "__pycache__" not in path.parts}


@pytest.mark.parametrize("origin", [build_wheel, git_url])
def test_an_installed_lexcomp_runs_with_its_presets_and_data(origin, tmp_path):
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "PYSPARK"))}

    def run(*command):
        done = subprocess.run([*map(str, command)], cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr[-3000:]

    run(sys.executable, "-m", "venv", "--without-pip", venv := tmp_path / "venv")
    run(sys.executable, "-m", "pip", "--python", venv / "bin/python", "install", "--no-deps", origin(tmp_path / "from"))
    (packages,) = venv.glob("lib/*/site-packages")
    # A plain path doesn't run that folder's own .pth files, so the checkout stays out of reach.
    (packages / "dependencies.pth").write_text("\n".join(site.getsitepackages()))

    presets = {f"conf/{path.name}" for path in (ROOT / "conf").glob("*.toml")}
    assert (package_files(ROOT / "lexcomp") | presets) - package_files(packages / "lexcomp") == set()
    run(venv / "bin/python", "-c", f"import lexcomp; assert lexcomp.__file__.startswith({str(packages)!r})")

    corpus = synthetic.write(replace(SPEC, documents=SPEC.documents // 2), tmp_path / "corpus.parquet", "text")
    run(venv / "bin/lexcomp", "run", corpus, "--config", "demo", "--span", SPEC.span, "--store", "store")
    assert 30 <= pd.read_parquet(tmp_path / "store/results/targets.parquet").count_after.min() < 200  # the preset's
    assert (tmp_path / "store/results/report.html").stat().st_size > 0
