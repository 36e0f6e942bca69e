"""House rules for the notebooks and docs, and the script that keeps the package in step."""

import importlib
import re
import shutil

import matplotlib.pyplot as plt
import nbformat
import pytest

from ldl_lit import plots
from scripts import check_notebooks
from tests.course import CHAPTERS, NOTEBOOKS, ROOT, SOLUTIONS, sources

EXPLORED_EXTRAS = [path for path in NOTEBOOKS[14:] if "plots.explore(" in path.read_text("utf-8")]


@pytest.mark.parametrize(
    "path", CHAPTERS[:12] + CHAPTERS[13:] + EXPLORED_EXTRAS, ids=lambda path: path.stem
)
def test_each_explorer_follows_a_question_and_a_static_figure(path):
    cells = nbformat.read(path, as_version=4).cells
    places = [k for k, cell in enumerate(cells) if "plots.explore(" in cell.source]
    assert places
    for k in places:
        assert any("image/png" in output.get("data", {}) for output in cells[k - 1].outputs)
        assert any("Predict what will happen, then try it" in c.source for c in cells[k - 4 : k])


@pytest.mark.parametrize("path", NOTEBOOKS + SOLUTIONS, ids=lambda path: path.stem)
def test_notebooks_are_portable(path):
    for text in sources(path, "markdown"):
        for formula in re.findall(r"\$\$?([^$]+)\$\$?", text):  # GitHub mangles or refuses these
            assert not re.search(r"\\[,;!{}|\\]|[<>*|]|\\operatorname|\\begin", formula), formula
    stored = path.read_text("utf-8")
    assert len(stored) < 900_000
    assert not re.search(r"site-packages|/tmp/|widget-view|\"stderr\"", stored)


def test_the_equation_map_points_at_what_exists():
    text = (ROOT / "docs" / "equations.md").read_text("utf-8")
    rows = re.findall(r"\| `(\w+)\.(\w+)` \| `(test_\w+\.py)::(\w+)` \|", text)
    assert len(rows) == text.count("::") > 20
    for module, function, file, test in rows:
        assert hasattr(importlib.import_module(f"ldl_lit.{module}"), function)
        assert f"def {test}(" in (ROOT / "tests" / file).read_text("utf-8")


def test_the_readmes_example_runs(capsys):
    exec(re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)[1], {})
    assert "Mean" in capsys.readouterr().out


def test_the_manuals_own_method_runs(capsys):
    page = (ROOT / "docs" / "adding.md").read_text("utf-8")
    exec(re.search(r"```python\n(.*?)```", page, re.S)[1], {})
    assert capsys.readouterr().out.count("Win/tie/loss") == 1


@pytest.mark.parametrize("place", range(4))
def test_the_manuals_other_targets_run(place):
    page, names = (ROOT / "docs" / "targets.md").read_text("utf-8"), {}
    exec(re.findall(r"```python\n(.*?)```", page, re.S)[place], names)
    assert {"ages", "completed", "D", "lower"} & names.keys()


def test_an_explorer_redraws_and_shows_its_errors():
    def draw(slope=1):
        plots.lines(plots.panels(), None, {"": [0, 1 / slope]})

    explorer = plots.explore(draw, slope=[0, 1, 2])
    first = bytes(explorer.image.value)
    explorer.controls["slope"].value = 2
    assert bytes(explorer.image.value) != first
    explorer.controls["slope"].value = 0
    assert "ZeroDivisionError" in explorer.problem.value and not plt.get_fignums()


def test_the_check_sees_edits_orphans_and_unexecuted_cells(tmp_path):
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    shutil.copytree(ROOT / "ldl_lit", tmp_path / "ldl_lit")
    shutil.copytree(
        ROOT / "notebooks", tmp_path / "notebooks", ignore=shutil.ignore_patterns("12*")
    )
    with (tmp_path / "ldl_lit" / "maxent.py").open("a") as module:
        module.write("# edited\n")
    draft = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("1")])
    nbformat.write(draft, tmp_path / "notebooks" / "draft.ipynb")
    assert list(check_notebooks.stale_modules(tmp_path)) == [
        "ldl_lit/kernel.py has lost its notebook.",
        "ldl_lit/maxent.py differs from its notebook. Run `make export`.",
    ]
    assert [text[:19] for text in check_notebooks.unexecuted_cells(tmp_path)] == [
        "draft.ipynb: cell 0"
    ]
