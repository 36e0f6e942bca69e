"""The notebooks, for tests that read them."""

from pathlib import Path

import nbformat

ROOT = Path(__file__).resolve().parent.parent
CHAPTERS = sorted((ROOT / "notebooks").glob("*.ipynb"))
NOTEBOOKS = CHAPTERS + sorted((ROOT / "notebooks" / "extras").glob("*.ipynb"))


def sources(path, kind):
    return [c.source for c in nbformat.read(path, as_version=4).cells if c.cell_type == kind]
