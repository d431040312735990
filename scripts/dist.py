"""Build the wheel, and an archive for `spark-submit --archives` that holds Python, lexcomp and its dependencies."""

import argparse
import shutil
import subprocess
import sys
import tarfile
import tempfile
from email import message_from_bytes
from pathlib import Path
from zipfile import ZipFile

from packaging.requirements import Requirement

from scripts.conda_forge import PYTHON, fetch

ROOT = Path(__file__).resolve().parent.parent
_SOURCES = ("lexcomp", "conf", "pyproject.toml", "README.md", "LICENSE")
_UNUSED = {"tests", "conda-meta", "man", "terminfo"}  # every executor unpacks the archive, file by file


def copy_sources(folder: Path) -> Path:
    """What a wheel is built from. In the checkout itself, setuptools would add the stale files of build/."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in _SOURCES:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / name, folder)
    return folder


def build_wheel(out: Path) -> Path:
    with tempfile.TemporaryDirectory() as temporary:
        source = copy_sources(Path(temporary))
        _pip(sys.executable, "wheel", "--no-deps", "--wheel-dir", source / "wheel", source)
        (wheel,) = (source / "wheel").glob("*.whl")
        out.mkdir(parents=True, exist_ok=True)
        return Path(shutil.copy(wheel, out))


def _dependencies(wheel: Path, extras: list[str]) -> list[str]:
    """All but PySpark: a cluster puts its own on the path, and another version would clash with it."""
    with ZipFile(wheel) as archive:
        metadata = message_from_bytes(archive.read(next(n for n in archive.namelist() if n.endswith("/METADATA"))))
    if unknown := set(extras) - set(metadata.get_all("Provides-Extra", [])):
        sys.exit(f"lexcomp has no extra named {', '.join(unknown)}.")
    return [
        f"{need.name}{need.specifier}"
        for need in map(Requirement, metadata.get_all("Requires-Dist", []))
        if need.name not in ("pyspark", "lexcomp")
        and (not need.marker or any(need.marker.evaluate({"extra": extra}) for extra in ["", *extras]))
    ]


def build_archive(wheel: Path, extras: list[str], archive: Path) -> None:
    """A venv only links to its machine's interpreter. conda-forge's Python runs from wherever it is unpacked."""
    with tempfile.TemporaryDirectory() as temporary:
        prefix = Path(temporary, "environment")
        fetch(prefix, [PYTHON, "pip"])
        python = prefix / "bin" / "python"
        _pip(python, "install", "--no-compile", "--constraint", ROOT / "constraints.txt", *_dependencies(wheel, extras))
        _pip(python, "install", "--no-compile", "--no-deps", wheel)
        draft = archive.with_suffix(".part")
        with tarfile.open(draft, "w:gz", compresslevel=1) as tar:
            for path in sorted(prefix.iterdir()):
                tar.add(path, path.name, filter=_if_used)
        draft.replace(archive)


def _if_used(member: tarfile.TarInfo) -> tarfile.TarInfo | None:
    path = Path(member.name)
    # numpy.testing, which SciPy imports, needs NumPy's own tests.
    return None if member.isdir() and path.name in _UNUSED and "numpy" not in path.parts else member


def _pip(python: str | Path, *arguments: str | Path) -> None:
    # Isolated, or pip would count the user's own packages as installed.
    subprocess.run([python, "-I", "-m", "pip", "--quiet", *arguments], check=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--extras", default="", help="extras for the archive, separated by commas")
    chosen = parser.parse_args().extras.replace(",", " ").split()
    built = build_wheel(ROOT / "dist")
    build_archive(built, chosen, packed := ROOT / "dist" / "environment.tar.gz")
    print(built.relative_to(ROOT), packed.relative_to(ROOT), sep="\n")
