"""Write the flat modules of ldl_lit from the notebooks of the current folder's project."""

import subprocess
import sysconfig
from pathlib import Path

TOOLS = Path(sysconfig.get_path("scripts"))


def export(root: Path) -> None:
    """Export, and tidy what nbdev wrote."""
    subprocess.run([TOOLS / "nbdev-export"], cwd=root, check=True)
    (root / "ldl_lit" / "_modidx.py").unlink(missing_ok=True)
    modules = list((root / "ldl_lit").glob("*.py"))
    for command in (["check", "--select", "I,RUF022", "--fix"], ["format"]):
        subprocess.run([TOOLS / "ruff", *command, "-q", *modules], cwd=root, check=True)


if __name__ == "__main__":
    export(Path.cwd())
