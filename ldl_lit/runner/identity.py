"""Which code is known well enough for its results to be cached: ours, and released packages."""

import hashlib
import importlib.metadata
import io
import pickle
import site
import sys
from functools import cache
from pathlib import Path
from typing import Any

import joblib

PACKAGE = Path(__file__).parents[1]
SITES = [Path(folder) for folder in (*site.getsitepackages(), site.getusersitepackages())]


def code_on_disk() -> str:
    """A digest of Python's version, every installed version, and the source of `ldl_lit`."""
    installed = sorted(path.name for folder in SITES for path in folder.glob("*-info"))
    digest = hashlib.sha256(repr([sys.version, installed]).encode())
    for source in sorted(PACKAGE.rglob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()


CODE_AS_LOADED = code_on_disk()
_distributions = cache(importlib.metadata.packages_distributions)


@cache
def _released(package: str) -> bool:
    """Installed from an index. One installed from a folder can change and keep its version."""
    names = _distributions().get(package, [])
    origins = [importlib.metadata.distribution(name).read_text("direct_url.json") for name in names]
    return bool(names) and not any(origins)


def _is_identified(module: str) -> bool:
    package = module.partition(".")[0]
    if package in ("ldl_lit", "numpy", "pandas", "scipy", "sklearn"):  # spares a slow look-up
        return True
    file = getattr(sys.modules.get(module), "__file__", None)
    if file and any(map(Path(file).is_relative_to, SITES)):
        return _released(package)
    in_python = not file or Path(file).is_relative_to(sys.base_prefix)
    return in_python and package in sys.stdlib_module_names


class _Inspector(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        # Pickle stores classes and functions by name, and so too some wrappers of functions.
        named = value if hasattr(value, "__qualname__") else type(value)
        module = getattr(named, "__module__", None) or "builtins"
        if not _is_identified(module):
            raise ValueError(f"{module}.{named.__qualname__} is not part of a released package")
        return NotImplemented


def digest(value: Any) -> str:
    """A digest of a value. Raises if it holds any code that an edit could change unnoticed."""
    _Inspector(io.BytesIO(), protocol=5, buffer_callback=lambda buffer: None).dump(value)
    return str(joblib.hash(value))
