"""The derivations stay plain, and depend on nothing but earlier chapters and the input checks."""

import ast
import doctest
import importlib
import inspect
import re
import subprocess
import sys

import pytest

import ldl_lit
from ldl_lit.cos_ldl import fit_cos_ldl
from ldl_lit.ldl_scl import fit_ldl_scl
from ldl_lit.objective import kl_loss
from tests.course import CHAPTERS, MODULES, ROOT, sources

WAYS_ROUND = {"importlib", "sys", "pkgutil", "runpy", "__import__", "exec", "eval"}


def targets(node):
    """The dotted names that one node imports, or gives access to."""
    if isinstance(node, ast.Import):
        return [alias.name if alias.asname else alias.name.split(".")[0] for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        parent = ".".join(filter(None, ["ldl_lit" * bool(node.level), node.module]))
        return [f"{parent}.{alias.name}" for alias in node.names]
    return [node.id] if isinstance(node, ast.Name) and node.id in WAYS_ROUND else []


def forbidden_imports(source, earlier):
    allowed = {*earlier, "validation"}
    names = [name.split(".") for node in ast.walk(ast.parse(source)) for name in targets(node)]
    return [
        ".".join(parts)
        for parts in names
        if parts[0] in WAYS_ROUND or (parts[0] == "ldl_lit" and not allowed & set(parts[1:2]))
    ]


@pytest.mark.parametrize(
    "source",
    [
        "from ldl_lit import BFGSLLD",
        "from ldl_lit import *",
        "from ldl_lit import maxent, kernel",
        "from ldl_lit.kernel import nystroem",
        "from ldl_lit.estimators.mean import MeanDistribution",
        "from .fitting.design import Design",
        "from . import kernel",
        "import ldl_lit",
        "import ldl_lit.maxent",
        "import numpy, ldl_lit.kernel as k",
        "def f():\n    from .estimators import mean",
        "from importlib import import_module as load",
        "__import__('ldl_lit.kernel')",
        "import sys",
    ],
)
def test_the_import_check_sees_every_spelling(source):
    assert forbidden_imports(source, ["maxent"])
    assert not forbidden_imports("from .maxent import a\nfrom ldl_lit import maxent", ["maxent"])


def test_every_flat_module_is_checked():
    assert {path.stem for path in (ROOT / "ldl_lit").glob("[a-z]*.py")} == set(MODULES)


@pytest.mark.parametrize("place, name", list(enumerate(MODULES)))
def test_a_module_imports_no_estimator_and_no_later_chapter(place, name):
    source = (ROOT / "ldl_lit" / f"{name}.py").read_text("utf-8")
    assert forbidden_imports(source, MODULES[:place]) == []


def test_nothing_comes_in_by_way_of_another_module():
    """Import the modules in order under an empty package, and see what each one loads."""
    code = f"""
import importlib, sys, types
sys.modules["ldl_lit"] = package = types.ModuleType("ldl_lit")
package.__path__ = [{str(ROOT / "ldl_lit")!r}]
for name in ["validation", *{MODULES!r}]:
    before = set(sys.modules)
    importlib.import_module("ldl_lit." + name)
    print(*sorted(m[8:] for m in set(sys.modules) - before if m.startswith("ldl_lit.")))
"""
    checks, *loaded = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()
    assert loaded == MODULES
    beside_the_checks = [name for name in checks.split() if not name.startswith("validation")]
    assert beside_the_checks == ["fitting", "fitting.blocks", "fitting.threads"]


@pytest.mark.parametrize("place, path", list(enumerate(CHAPTERS[:13])), ids=MODULES[:13])
def test_a_chapter_shows_no_machinery_and_needs_no_later_one(place, path):
    code = "\n".join(sources(path, "code"))
    assert not re.search(
        r"Design|_rules|\bblas\b|lapack|\bout=|ldl_lit\.(fitting|estimators)", code
    )
    assert set(re.findall(r"^class \w+(.*):", code, re.M)) <= {"(NamedTuple)"}
    assert not set(re.findall(r"from ldl_lit\.(\w+)", code)) & set(MODULES[place:])


@pytest.mark.parametrize("path", CHAPTERS[:13], ids=MODULES[:13])
def test_long_cells_are_rare(path):
    lengths = [len(cell.splitlines()) for cell in sources(path, "code")[1:]]
    assert sum(length > 22 for length in lengths) <= 3


@pytest.mark.parametrize("place, name", list(enumerate(MODULES)))
def test_a_module_names_its_chapter_once_and_documents_its_names(place, name):
    module = importlib.import_module(f"ldl_lit.{name}")
    assert module.__doc__.startswith(f"Chapter {place + 1:02}:" if place < 13 else "Optional")
    for item in map(vars(module).get, module.__all__):
        if inspect.isfunction(item) or inspect.isclass(item):
            assert item.__doc__ and "Chapter" not in item.__doc__, item


EXTRAS = [
    ldl_lit.distributions.gaussian_labels,
    ldl_lit.enhancement.binarize,
    ldl_lit.enhancement.propagate_labels,
    ldl_lit.uncertainty.kl_floor,
]
PUBLIC = [
    item
    for module in (ldl_lit, ldl_lit.datasets, ldl_lit.tables)
    for item in map(vars(module).get, module.__all__)
    if callable(item)
] + [kl_loss, fit_cos_ldl, fit_ldl_scl, *EXTRAS, *ldl_lit.metrics.MEASURES.values()]


@pytest.mark.parametrize("item", PUBLIC, ids=lambda item: item.__name__)
def test_public_docstrings_list_every_parameter_and_their_examples_run(item):
    for example in doctest.DocTestFinder(recurse=False).find(item, globs={}):
        assert doctest.DocTestRunner().run(example).failed == 0
    text = inspect.getdoc(item)
    section = re.search(r"Parameters\n-+\n(.*?)(\n\w+\n-+\n|\Z)", text, re.S)
    heads = re.findall(r"^(\w[\w, ]*?)(?: :.*)?$", section[1], re.M) if section else []
    assert set(", ".join(heads).split(", ")) - {""} == set(inspect.signature(item).parameters)
    assert re.search(r"(Attributes|Returns)\n-+\n", text)
