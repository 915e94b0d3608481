"""Set up a virtual environment in the checkout, and run a task in it.

python3 tests/run.py [pytest arguments]
python3 tests/run.py lint
python3 tests/run.py speed [words that select rows]
python3 tests/run.py limits
python3 tests/run.py accuracy
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / f".venv-{sys.version_info.major}.{sys.version_info.minor}"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def run(*command, **environment):
    status = subprocess.call(command, cwd=ROOT, env={**os.environ, **environment})
    if status:
        sys.exit(status)


def succeeds(*command):
    return not subprocess.run(command, capture_output=True).returncode


def install(extra):
    done = ENVIRONMENT / f"{extra}.installed"
    wanted = (ROOT / "pyproject.toml").read_bytes()
    if done.exists() and done.read_bytes() == wanted:
        return
    print(f"Installing the {extra} tools into {ENVIRONMENT.name} ...", flush=True)
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, symlinks=os.name != "nt")
    if succeeds(PYTHON, "-m", "pip", "--version") or succeeds(PYTHON, "-m", "ensurepip"):
        pip = [PYTHON, "-m", "pip"]
    elif succeeds(sys.executable, "-m", "pip", "--version"):  # Debian leaves out ensurepip
        pip = [sys.executable, "-m", "pip", "--python", PYTHON]
    else:
        sys.exit("This Python has no pip. On Debian or Ubuntu: apt install python3-venv")
    run(*pip, "install", "--quiet", "--editable", f".[{extra}]")
    done.write_bytes(wanted)


def main(task="", *arguments):
    if task == "lint":
        install("lint")
        run(PYTHON, "-m", "ruff", "check", ".")
        run(PYTHON, "-m", "ruff", "format", "--check", ".")
        run(PYTHON, "-m", "mypy", "--strict", "src")
    elif task in ("speed", "limits", "accuracy"):
        install("benchmark")
        run(PYTHON, "-m", f"benchmarks.{task}", *arguments, PYTHONPATH="tests")
    else:
        install("test")
        run(PYTHON, "-m", "pytest", *sys.argv[1:])


if __name__ == "__main__":
    main(*sys.argv[1:])
