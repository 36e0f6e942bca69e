"""Fail if the package and the notebooks are out of step, or a code cell was never executed."""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from scripts.export import export


def flat_modules(root: Path) -> dict[str, str]:
    """The text of each module that must come from a notebook."""
    paths = (root / "ldl_lit").glob("*.py")
    return {path.name: path.read_text("utf-8") for path in paths if not path.name.startswith("_")}


def stale_modules(root: Path) -> Iterator[str]:
    """Export into a copy that has no flat modules, and compare."""
    committed = flat_modules(root)
    with TemporaryDirectory() as scratch:
        copy = Path(scratch)
        shutil.copy(root / "pyproject.toml", copy)
        for folder in ("notebooks", "ldl_lit"):
            shutil.copytree(root / folder, copy / folder)
        for name in committed:
            (copy / "ldl_lit" / name).unlink()
        export(copy)
        exported = flat_modules(copy)
    for name in sorted(committed.keys() | exported.keys()):
        if name not in exported:
            yield f"ldl_lit/{name} has lost its notebook."
        elif committed.get(name) != exported[name]:
            yield f"ldl_lit/{name} differs from its notebook. Run `make export`."


def unexecuted_cells(root: Path) -> Iterator[str]:
    """nbval passes a cell that has no execution count without comparing it."""
    for path in sorted((root / "notebooks").rglob("*.ipynb")):
        if ".ipynb_checkpoints" not in path.parts:
            for number, cell in enumerate(nbformat.read(path, as_version=4).cells):
                if cell.cell_type == "code" and cell.execution_count is None:
                    yield f"{path.name}: cell {number} was never executed. Run `make refresh`."


if __name__ == "__main__":
    sys.exit("\n".join([*stale_modules(Path.cwd()), *unexecuted_cells(Path.cwd())]) or 0)
