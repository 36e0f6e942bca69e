"""Run notebooks in fresh kernels and store their outputs: ``refresh.py NOTEBOOK ...``."""

import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

WIDGET = "application/vnd.jupyter.widget-view+json"


def drop_widgets(cell: nbformat.NotebookNode) -> None:
    """A stored widget is an error until its cell is run. Keep an explorer's text, and no bars."""
    cell.outputs = [
        output
        for output in cell.outputs
        if output.output_type != "display_data" or WIDGET not in output.data
    ]
    for output in cell.outputs:
        output.get("data", {}).pop(WIDGET, None)


def refresh(path: Path) -> None:
    """Execute one notebook in place. A failing cell leaves the file as it was."""
    notebook = nbformat.read(path, as_version=4)
    resources = {"metadata": {"path": path.parent}}
    NotebookClient(
        notebook, record_timing=False, coalesce_streams=True, resources=resources
    ).execute()
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            drop_widgets(cell)
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        print(name, flush=True)
        refresh(Path(name))
