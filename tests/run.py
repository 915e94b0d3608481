"""Set up a virtual environment in the checkout, and run a task in it.

python3 tests/run.py [pytest arguments]
python3 tests/run.py bare [pytest arguments]    with pytest alone installed
python3 tests/run.py oldest-numpy [pytest arguments]
python3 tests/run.py lint
python3 tests/run.py speed [words that select rows]
python3 tests/run.py limits [words that select parts]
python3 tests/run.py accuracy [words that select parts]
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"


def run(*command, **environment):
    status = subprocess.call(command, cwd=ROOT, env={**os.environ, **environment})
    if status:
        sys.exit(status)


def succeeds(*command):
    return not subprocess.run(command, capture_output=True).returncode


def install(extra, folder=VERSION):
    """The Python of an environment that has this extra of the project."""
    environment = ROOT / f".venv-{folder}"
    python = environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    done = environment / f"{extra}.installed"
    wanted = (ROOT / "pyproject.toml").read_bytes()
    if done.exists() and done.read_bytes() == wanted:
        return python
    print(f"Installing the {extra} tools into {environment.name} ...", flush=True)
    if not python.exists():
        venv.create(environment, symlinks=os.name != "nt")
    if succeeds(python, "-m", "pip", "--version") or succeeds(python, "-m", "ensurepip"):
        pip = [python, "-m", "pip"]
    elif succeeds(sys.executable, "-m", "pip", "--version"):  # Debian leaves out ensurepip
        pip = [sys.executable, "-m", "pip", "--python", python]
    else:
        sys.exit("This Python has no pip. On Debian or Ubuntu: apt install python3-venv")
    run(*pip, "install", "--quiet", "--editable", f".[{extra}]")
    done.write_bytes(wanted)
    return python


def main(task="", *arguments):
    if task == "lint":
        python = install("lint")
        run(python, "-m", "ruff", "check", ".")
        run(python, "-m", "ruff", "format", "--check", ".")
        run(python, "-m", "mypy", "--strict", "src")
    elif task in ("speed", "limits", "accuracy"):
        python = install("benchmark", f"benchmark-{VERSION}")
        run(python, "-m", f"benchmarks.{task}", *arguments, PYTHONPATH="tests")
    elif task in ("bare", "oldest-numpy"):
        run(install(task, f"{task}-{VERSION}"), "-m", "pytest", *arguments)
    else:
        run(install("test"), "-m", "pytest", *sys.argv[1:])


if __name__ == "__main__":
    main(*sys.argv[1:])
