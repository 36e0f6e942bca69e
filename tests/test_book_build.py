"""`make book` with links in JupyterLab's form, broken links and withheld solutions."""

import shutil
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook

from tests.course import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not shutil.which("make"), reason="needs make")]
CONTENTS = "# Book\n\n```{toctree}\n:glob:\n\nnotebooks/*\nnotebooks/solutions/*\n```\n"


def make_book(folder):
    installed = [f"VENV={sys.prefix}", f"--assume-old={sys.prefix}/.dev"]
    command = ["make", "-f", ROOT / "Makefile", *installed, "book"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def write_notebook(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=[new_markdown_cell(text)]), path)


def write_small_book(folder, links, withheld=False):
    shutil.copytree(ROOT / "docs", folder / "docs", ignore=shutil.ignore_patterns("*.md"))
    (folder / "index.md").write_text(CONTENTS)
    prose = " ".join(f"[link]({link})" for link in links)
    write_notebook(folder / "notebooks" / "one.ipynb", f"# One\n\n{prose}\n\n## Your turn")
    if not withheld:
        write_notebook(folder / "notebooks" / "solutions" / "one.ipynb", "# S\n\n## Exercise 2")


def test_anchors_resolve_in_jupyterlabs_form_and_in_lower_case(tmp_path):
    solution = "solutions/one.ipynb"
    links = ["#Your-turn", "#your-turn", f"{solution}#Exercise-2", f"{solution}#exercise-2"]
    write_small_book(tmp_path, links)
    result = make_book(tmp_path)
    assert result.returncode == 0, result.stderr
    assert "Open build/book/index.html" in result.stdout
    html = (tmp_path / "build" / "book" / "notebooks" / "one.html").read_text("utf-8")
    assert html.count('href="#your-turn">link<') == 2
    assert html.count('href="solutions/one.html#exercise-2"') == 2


@pytest.mark.parametrize(
    ("links", "withheld"),
    [
        (["#YOUR-TURN", "solutions/one.ipynb#Exercise-3", "solutions/two.ipynb"], False),
        (["#My-turn", "two.ipynb", "../solutions/one.ipynb"], True),
    ],
)
def test_a_broken_link_is_an_error(tmp_path, links, withheld):
    write_small_book(tmp_path, links, withheld)
    result = make_book(tmp_path)
    assert result.returncode != 0
    assert result.stderr.count("myst.xref_missing") == len(links)


def test_withheld_solutions_leave_no_page_and_no_link(tmp_path):
    for name in ("docs", "notebooks"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("solutions"))
    for name in ("index.md", "CHANGELOG.md"):
        shutil.copy(ROOT / name, tmp_path)
    book = tmp_path / "build" / "book"
    page_of_an_earlier_build = book / "notebooks" / "solutions" / "07_cos_ldl.html"
    page_of_an_earlier_build.parent.mkdir(parents=True)
    page_of_an_earlier_build.touch()
    result = make_book(tmp_path)
    assert result.returncode == 0, result.stderr
    assert list(book.rglob("solutions")) == []
    assert "Solutions" not in (book / "index.html").read_text("utf-8")
    chapter = (book / "notebooks" / "07_cos_ldl.html").read_text("utf-8")
    assert "Solution (withheld)" in chapter
    assert "solutions/" not in chapter
