"""The project's checks. Plain ``nox`` runs all but the long ones."""

import json
import shutil
import sys
import tarfile
from pathlib import Path

import nox

PYPROJECT = nox.project.load_toml("pyproject.toml")
nox.options.default_venv_backend = "venv"
nox.options.reuse_venv = "yes"

SDIST_PATTERNS = ["CHANGELOG.md", "noxfile.py", "docs/*.*", "tests/**/*.py", "tests/*.json"]
PYRIGHT_CONFIG = {"typeCheckingMode": "strict", "reportUnnecessaryTypeIgnoreComment": "error"}


def install_group(session: nox.Session, group: str) -> None:
    """Install one dependency group."""
    session.install(*nox.project.dependency_groups(PYPROJECT, group))


def install_peers(session: nox.Session) -> None:
    """Install the Python packages that the benchmarks compare with."""
    install_group(session, "peers")
    # find-mfs 0.4 declares Python below 3.14, but runs on 3.15.
    session.install("--ignore-requires-python", "find-mfs==0.4.*")


@nox.session
def lint(session: nox.Session) -> None:
    """Check the style of all code."""
    install_group(session, "lint")
    session.run("ruff", "check")
    session.run("ruff", "format", "--check")


@nox.session
def types(session: nox.Session) -> None:
    """Run strict mypy on the package."""
    install_group(session, "types")
    session.run("mypy")


@nox.session
def tests(session: nox.Session) -> None:
    """Run the tests and doctests; a full run must cover every branch."""
    install_group(session, "tests")
    session.run("coverage", "run", "-m", "pytest", "-q", *session.posargs)
    if not session.posargs:
        session.run("coverage", "report")


@nox.session
def docs(session: nox.Session) -> None:
    """Build the manual in docs/_build."""
    install_group(session, "docs")
    session.run("sphinx-build", "--fail-on-warning", "--fresh-env", "docs", "docs/_build")


@nox.session(reuse_venv=False)
def build(session: nox.Session) -> None:
    """Build the sdist and from it the wheel; install that, and use it from another directory."""
    install_group(session, "build")
    output_directory = Path(session.create_tmp()).resolve()
    session.run("python", "-m", "build", "--outdir", str(output_directory))
    with tarfile.open(next(output_directory.glob("*.tar.gz"))) as sdist:
        actual_paths = {Path(*Path(name).parts[1:]) for name in sdist.getnames()}
    expected_paths = {path for pattern in SDIST_PATTERNS for path in Path().glob(pattern)}
    if missing := expected_paths - actual_paths:
        session.error(f"the sdist lacks {', '.join(sorted(map(str, missing)))}")
    session.install(*map(str, output_directory.glob("*.whl")))
    shutil.copy("tests/user_program.py", output_directory)
    session.chdir(output_directory)
    Path("limits.txt").write_text("1\n5\n", encoding="utf-8")
    session.run("python", "user_program.py")
    session.run("mypy", "--strict", "--config-file=", "user_program.py")
    Path("pyrightconfig.json").write_text(json.dumps(PYRIGHT_CONFIG), encoding="utf-8")
    session.run("pyright", "user_program.py")
    session.run("python", "-m", "numgames", "doubling", "limits.txt")


@nox.session(default=False)
def bench(session: nox.Session) -> None:
    """Time every function beside its peers."""
    install_peers(session)
    session.run("python", "-m", "tests.benchmarks", *session.posargs)


@nox.session(default=False, venv_backend="none")
def report(session: nox.Session) -> None:
    """Print the tables of docs/benchmarks.rst from the output files of ``bench``."""
    session.run(sys.executable, "-m", "tests.benchmarks.report", *session.posargs)


@nox.session(default=False)
def sweep(session: nox.Session) -> None:
    """Solve each family of models at increasing sizes beside CP-SAT, and list the outliers."""
    install_peers(session)
    session.run("python", "-m", "tests.benchmarks.sweep", *session.posargs)


@nox.session(default=False)
def compare(session: nox.Session) -> None:
    """Compare results, work and time with those of a commit."""
    install_group(session, "tests")
    session.run("python", "-m", "tests.benchmarks.compare", *session.posargs)


@nox.session(default=False)
def ablation(session: nox.Session) -> None:
    """Disable each subsolver in turn, and report how much work it saves."""
    install_group(session, "tests")
    session.run("python", "-m", "tests.benchmarks.ablation", *session.posargs)


@nox.session(default=False)
def limits(session: nox.Session) -> None:
    """Check the documented limits on time and memory, and print the limits table."""
    install_group(session, "tests")
    session.run("python", "-m", "tests.benchmarks.limits", *session.posargs)


@nox.session(default=False)
def latency(session: nox.Session) -> None:
    """Measure how soon a timeout or a cancellation ends each intractable call."""
    install_group(session, "tests")
    session.run("python", "-m", "tests.benchmarks.limits.latency", *session.posargs)


@nox.session(default=False)
def differential(session: nox.Session) -> None:
    """Compare with peers on a million new random cases."""
    install_peers(session)
    session.run("python", "-m", "tests.differential", *session.posargs)
