"""The package as a whole: what it imports, documents and installs."""

import ast
import graphlib
import importlib.util
import inspect
import os
import re
import shutil
import subprocess
import sys
import tarfile
from functools import cached_property
from pathlib import Path

import pytest

import lsfit
from helpers.peers import need

ROOT = Path(__file__).parents[1]


def imports():
    """Each module, with the modules that it imports anywhere."""
    paths = {
        ".".join(path.relative_to(ROOT / "src").with_suffix("").parts).removesuffix(
            ".__init__"
        ): path
        for path in (ROOT / "src").rglob("*.py")
    }
    graph = {name: set() for name in paths}
    for name, path in paths.items():
        package = name if path.stem == "__init__" else name.rpartition(".")[0]
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                graph[name] |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
                targets = [f"{base}.{alias.name}" for alias in node.names]
                graph[name] |= {target if target in paths else base for target in targets}
    return graph


def test_imports_run_one_way_and_stay_in_the_standard_library():
    modules = graphlib.TopologicalSorter(imports()).static_order()  # raises on a cycle
    standard = {*sys.stdlib_module_names, "annotationlib"}  # That one is new in 3.14.
    assert {name.partition(".")[0] for name in modules} - standard == {"lsfit"}


# A module may import only from its own layer or from those below it.
LAYERS = [
    ["curves"],
    ["fitting", "window", "rolling"],
    ["results"],
    ["report"],
    ["statistics"],
    ["solution"],
    ["sums", "normal_equations", "elimination", "line", "se_and_r"],
    ["_input"],
    ["_fast"],
    ["_exact"],
    ["_vectors", "errors"],
]


def test_folders_import_one_way():
    depth = {f"lsfit.{name}": k for k, layer in enumerate(LAYERS) for name in layer} | {"lsfit": -1}

    def depth_of(module):
        return depth[".".join(module.split(".")[:2])]

    upward = [
        (module, target)
        for module, targets in imports().items()
        for target in targets
        if target.partition(".")[0] == "lsfit" and depth_of(target) < depth_of(module)
    ]
    assert upward == []


def test_reports_read_no_private_attribute_of_another_object():
    reads = [
        f"{path.name}: {ast.unparse(node)}"
        for path in (ROOT / "src/lsfit/report").glob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Attribute)
        and re.match("_(?!_|replace)", node.attr)  # A NamedTuple's _replace is public.
        and ast.unparse(node.value) != "self"
    ]
    assert reads == []


def test_ordinary_fits_run_the_textbook_modules():
    def files_run(fit):
        files, before = set(), sys.getprofile()
        sys.setprofile(lambda frame, *_: files.add(Path(frame.f_code.co_filename)))
        try:
            assert fit().se > 0
        finally:
            sys.setprofile(before)
        return {file.stem for file in files if file.parent.name == "lsfit"} - {"fitting"}

    x, y = [0, 1, 3, 7, 9], [1, 2, 4, 5, 8]
    assert files_run(lambda: lsfit.fit_line(x, y)) == {"sums", "line", "se_and_r"}
    steps = {"sums", "normal_equations", "elimination", "se_and_r"}
    assert files_run(lambda: lsfit.fit_polynomial(x, y, 2)) == steps


def test_a_fit_loads_no_slow_module():
    code = "import sys, lsfit; lsfit.fit_line([1, 2.5], [1, 2]).p_values; print(*sys.modules)"
    loaded = subprocess.check_output(
        [sys.executable, "-S", "-c", code], cwd=ROOT / "src", text=True
    ).split()
    assert not {
        "json",
        "hashlib",
        "html",
        "pathlib",
        "lsfit.report.equation",
        "lsfit.curves",
    } & set(loaded)


def test_names_that_load_on_first_use_behave_like_the_rest():
    code = "import lsfit; print({*lsfit.__all__} <= {*dir(lsfit)}, hasattr(lsfit, 'fit_spline'))"
    code += "; from lsfit import *; print(fit_power.__name__)"
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT / "src", text=True)
    assert printed.split() == ["True", "False", "fit_power"]


def test_every_public_name_has_a_docstring_and_is_in_the_reference():
    reference = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    public = [(name, getattr(lsfit, name)) for name in lsfit.__all__]
    for owner in (lsfit.LineFit, lsfit.CurveFit, lsfit.NonlinearFit, lsfit.Sums, lsfit.Window):
        public += [
            (name, member)
            for name, member in inspect.getmembers(owner)
            if name[0] != "_"
            and (callable(member) or isinstance(member, (property, cached_property)))
        ]
    assert len(public) > 60
    assert [name for name, member in public if not member.__doc__ or name not in reference] == []


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_outside_the_checkout(tmp_path, source):
    def run(*command):
        environment = {
            k: v for k, v in os.environ.items() if not k.startswith(("PYTHONPATH", "GIT_"))
        }
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    pip = [sys.executable, "-m", "pip", "--quiet"]
    if not importlib.util.find_spec("pip") or (source == "git" and not shutil.which("git")):
        pytest.skip("installing needs pip, and git for a git URL")
    project = tmp_path / "project"
    shutil.copytree(ROOT / "src", project / "src")
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, project)
    if source == "wheel":
        run(*pip, "wheel", "--wheel-dir", "dist", project)
        (target,) = tmp_path.glob("dist/lsfit-*-py3-none-any.whl")
    else:
        git = [
            "git",
            "-C",
            project,
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.invalid",
        ]
        for step in (["init", "-q"], ["add", "."], ["commit", "--no-gpg-sign", "-qm", "Test"]):
            run(*git, *step)
        target = f"git+{project.as_uri()}"
    run(*pip, "install", "--target", "site", target)
    code = (
        "import sys; sys.path.append('site'); import lsfit; print(lsfit.fit_line([0, 1], [1, 3]))"
    )
    assert run(sys.executable, "-S", "-c", code) == "y = 1 + 2*x\n"
    assert (tmp_path / "site/lsfit/py.typed").exists()


def test_the_sdist_holds_what_its_readme_names(tmp_path, monkeypatch):
    build = need("flit_core.buildapi")
    monkeypatch.chdir(ROOT)
    with tarfile.open(tmp_path / build.build_sdist(str(tmp_path))) as sdist:
        held = {name.partition("/")[2] for name in sdist.getnames()}
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    named = set(re.findall(r"(?:docs|examples|tests)/\w+\.\w+", readme))
    assert len(named) > 9 and named | {"tests/conftest.py", "tests/saved/version1.json"} <= held


def test_the_linear_library_works_without_the_folder_of_curves(tmp_path):
    shutil.copytree(ROOT / "src/lsfit", tmp_path / "lsfit", ignore=shutil.ignore_patterns("curves"))
    code = """if True:
        import pickle, lsfit
        x, y = range(20), [k * k % 7 for k in range(20)]
        for fit in lsfit.fit_polynomial(x, y, 2, sigma=1), lsfit.fit_basis(x, y, {"abs": abs}):
            fit = pickle.loads(pickle.dumps(fit))
            fit.summary(), fit.explain(x, y), fit.plot(x, y), fit.prediction_band(x)
            fit.diagnostics(x, y), fit.robust_table(x, y, lags=1)
        print(lsfit.fit_line([0, 1], [1, 3]).x_for(5).value, lsfit.rolling_line(x, x, 20).slope[-1])
    """
    assert subprocess.check_output([sys.executable, "-S", "-c", code], cwd=tmp_path).split() == [
        b"2.0",
        b"1.0",
    ]
