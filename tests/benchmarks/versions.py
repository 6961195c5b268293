"""The versions of the interpreter and of the peers."""

import platform
import re
import shutil
import subprocess
from importlib import metadata

import numgames

PACKAGES = [
    "egcd",
    "find-mfs",
    "gmpy2",
    "highspy",
    "ortools",
    "packingsolver",
    "python-flint",
    "scipy",
    "sympy",
    "z3-solver",
]
VERSION_COMMANDS = {
    "4ti2": ["4ti2-hilbert", "--version"],
    "Frobby": ["frobby", "help"],
    "barvinok": ["barvinok_count", "--version"],
}


def get_package_version(name):
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return "not installed"


def read_program_version(command):
    if shutil.which(command[0]) is None:
        return "not installed"
    process = subprocess.run(command, input="", capture_output=True, text=True)
    # Three components are required, which skips the version of isl in the output of barvinok.
    match = re.search(r"\d+\.\d+\.\d+", process.stdout + process.stderr)
    return match[0] if match else "of unknown version"


def describe_versions():
    versions = {"numgames": numgames.__version__, "Python": platform.python_version()}
    versions |= {name: get_package_version(name) for name in PACKAGES}
    versions |= {name: read_program_version(command) for name, command in VERSION_COMMANDS.items()}
    return ", ".join(f"{name} {version}" for name, version in versions.items())
