"""Finished fits on disk: one small JSON file of scores each, named by a digest of its inputs."""

import json
import uuid
import warnings
from os import PathLike
from pathlib import Path
from typing import Any

from ldl_lit.runner.fingerprint import environment, fingerprint


class Cache:
    """Outcomes by their inputs. With no folder, it keeps nothing."""

    def __init__(self, folder: str | PathLike[str] | None) -> None:
        self.folder = None if folder is None else Path(folder).expanduser()
        self._digests: dict[int, str | None] = {}
        if self.folder:
            self.folder.mkdir(parents=True, exist_ok=True)
            self._environment = environment()

    def _digest(self, value: Any) -> str | None:
        if id(value) not in self._digests:
            try:
                self._digests[id(value)] = fingerprint(value)
            except Exception as error:
                self._digests[id(value)] = None
                warnings.warn(
                    f"Fits with this {type(value).__name__} are not cached, because a change "
                    f"in it could go unnoticed: {error}",
                    stacklevel=2,
                )
        return self._digests[id(value)]

    def entry(self, *inputs: Any) -> Path | None:
        """The file for these inputs, which must outlive the cache, or None if there is none."""
        if self.folder is None:
            return None
        digests = [self._digest(value) for value in inputs]
        if None in digests:
            return None
        return self.folder / f"{fingerprint([self._environment, digests])}.json"


def read(entry: Path | None) -> Any:
    """What was stored, or None if the entry is absent or damaged."""
    try:
        return json.loads(entry.read_text()) if entry else None
    except (OSError, ValueError):
        return None


def write(entry: Path | None, outcome: Any) -> None:
    """Store an outcome whole or not at all."""
    if entry:
        draft = entry.with_suffix(f".{uuid.uuid4().hex}.part")
        draft.write_text(json.dumps(outcome))
        draft.replace(entry)
