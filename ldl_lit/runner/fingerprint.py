"""A digest of an object together with all the code that it can reach."""

# Installed libraries are covered by their versions. Everything else (this package, the user's
# modules, notebook cells) is covered by the code as it is loaded, since a file on disk may have
# been edited after the import.

import dis
import importlib
import importlib.metadata
import site
import sys
import sysconfig
from functools import cached_property, partial
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import joblib
import numpy as np

_INSTALLED = (sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages())
# Attributes that Python, typing and pickle add by themselves, some of them lazily.
_BOOKKEEPING = {"_abc_impl", "__slotnames__", "__annotations__", "__orig_bases__", "__dict__"}
_BOOKKEEPING |= {"__weakref__", "__firstlineno__", "__dataclass_fields__", "__dataclass_params__"}


def _is_installed(module_name: str | None) -> bool:
    if module_name is None or module_name.split(".")[0] in ("ldl_lit", "__main__"):
        return False
    path = getattr(sys.modules.get(module_name), "__file__", None)
    return path.startswith(_INSTALLED) if path else module_name in sys.stdlib_module_names


def _codes(code: CodeType) -> list[CodeType]:
    return [code, *(c for k in code.co_consts if isinstance(k, CodeType) for c in _codes(k))]


def _function_parts(function: FunctionType) -> list[Any]:
    """A function's code, defaults and closure, the globals it reads and the modules it imports."""
    steps = [step for code in _codes(function.__code__) for step in dis.get_instructions(code)]
    names = {s.argval for s in steps if s.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
    imports = sorted({s.argval for s in steps if s.opname == "IMPORT_NAME"})
    return [
        function.__code__,
        function.__defaults__,
        function.__kwdefaults__,
        [cell.cell_contents for cell in function.__closure__ or ()],
        {name: function.__globals__[name] for name in sorted(names & function.__globals__.keys())},
        [importlib.import_module(name) for name in imports],
    ]


def _parts(value: Any) -> Any:
    """What `value` consists of, one level down."""
    if isinstance(value, CodeType):
        return [value.co_code, value.co_consts, value.co_names, value.co_varnames]
    if isinstance(value, ModuleType):
        members = {k: v for k, v in vars(value).items() if not k.startswith("__")}
        return value.__name__ if _is_installed(value.__name__) else members
    if isinstance(value, FunctionType):
        if not _is_installed(value.__globals__.get("__name__")):
            return _function_parts(value)
        wrapped = getattr(value, "__wrapped__", None)  # a library's decorator around other code
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        return [value.__module__, value.__qualname__, wrapped or cells]
    if isinstance(value, type):
        if _is_installed(value.__module__):
            return [value.__module__, value.__qualname__]
        return [value.__bases__, {k: v for k, v in vars(value).items() if k not in _BOOKKEEPING}]
    if isinstance(value, MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, property):
        return [value.fget, value.fset]
    if isinstance(value, cached_property):
        return value.func
    if isinstance(value, partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, np.ufunc):
        return value.__name__
    if hasattr(value, "__wrapped__"):  # static and class methods, cached functions
        return value.__wrapped__
    reduced = value.__reduce_ex__(4)  # what pickle would store; raises if it cannot
    if isinstance(reduced, str):
        return [type(value), reduced]
    return [*reduced[:3], *(list(items or ()) for items in reduced[3:5])]


def _describe(value: Any, seen: dict[int, tuple[int, Any]]) -> str:
    if value is None or type(value) in (bool, int, float, complex, str, bytes):
        return repr(value)
    if type(value) is np.ndarray and value.dtype != object:
        return str(joblib.hash(value))
    if type(value) in (set, frozenset):
        return repr(sorted(_describe(item, dict(seen)) for item in value))
    if type(value) in (list, tuple, dict):
        items = value.items() if isinstance(value, dict) else value
        return f"{type(value).__name__}({','.join(_describe(item, seen) for item in items)})"
    if id(value) in seen:
        return f"@{seen[id(value)][0]}"
    seen[id(value)] = len(seen), value  # the reference keeps the id from being reused
    return f"<{_describe(_parts(value), seen)}>"


def fingerprint(value: Any) -> str:
    """A digest that changes whenever `value`, or any code that it can reach, changes."""
    return str(joblib.hash(_describe(value, {})))


def environment() -> str:
    """A digest of the versions of Python and of every installed package."""
    versions = sorted({f"{d.name} {d.version}" for d in importlib.metadata.distributions()})
    return fingerprint([sys.version, versions])
