"""Finished fits on disk: one JSON file each, named by a digest of its inputs."""

import json
import uuid
import warnings
from collections.abc import Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ldl_lit.runner import identity
from ldl_lit.runner.outcomes import Outcome


def _survives_json(value: Any) -> bool:
    try:
        return bool(json.loads(json.dumps(value)) == value)
    except TypeError:
        return False


class Cache:
    """Outcomes by their inputs. With no folder it keeps nothing, and it never ends a run."""

    def __init__(self, folder: str | PathLike[str] | None) -> None:
        self.folder = None if folder is None else Path(folder).expanduser()
        self.complaints: set[str] = set()
        self._digests: dict[int, str | None] = {}
        if self.folder and identity.code_on_disk() != identity.CODE_AS_LOADED:
            self.folder = None
            self.complaints.add("ldl_lit or a package has changed since the import; restart Python")

    def _digest(self, value: Any) -> str | None:
        if id(value) not in self._digests:
            try:
                self._digests[id(value)] = identity.digest(value)
            except Exception as error:  # pickling can fail in any way
                self._digests[id(value)] = None
                self.complaints.add(str(error))
        return self._digests[id(value)]

    def entry(self, *inputs: Any) -> Path | None:
        """The file for these inputs, which must outlive the cache, or None if there is none."""
        if self.folder is None:
            return None
        digests = [self._digest(value) for value in inputs]
        if None in digests:
            return None
        return self.folder / f"{identity.digest(str([identity.CODE_AS_LOADED, digests]))}.json"

    def read(self, entry: Path | None, measures: Sequence[str]) -> Outcome | None:
        """What was stored, or None if the entry is absent or damaged."""
        if entry is None:
            return None
        try:
            stored = json.loads(entry.read_text())
            values = {name: float(stored["values"][name]) for name in measures}
            P = None if stored["predictions"] is None else np.array(stored["predictions"], float)
            seconds, warning = float(stored["fit_time"]), str(stored["warning"])
            return Outcome(values, seconds, P, stored["params"], warning=warning)
        except (OSError, ValueError, LookupError, TypeError):
            return None

    def write(self, entry: Path | None, outcome: Outcome) -> None:
        """Store a success, whole or not at all, unless its worker ran other code than ours."""
        failed = outcome.error or outcome.measure_errors
        if entry is None or failed or outcome.code != identity.CODE_AS_LOADED:
            return
        if not _survives_json(outcome.params):
            self.complaints.add("a kept parameter is not a plain number or text")
            return
        text = json.dumps(outcome._asdict(), default=np.ndarray.tolist)
        draft = entry.with_suffix(f".{uuid.uuid4().hex}.part")
        try:
            entry.parent.mkdir(parents=True, exist_ok=True)
            draft.write_text(text)
            draft.replace(entry)
        except OSError as error:
            self.complaints.add(f"{entry.parent} cannot be written ({error.strerror})")
            with suppress(OSError):
                draft.unlink()

    def complain(self) -> None:
        """Say why some fits were not kept."""
        if self.complaints:
            reasons = "; ".join(sorted(self.complaints))
            warnings.warn(f"Some fits are not cached, and run every time: {reasons}.", stacklevel=4)
