"""Download a file whole and verified, or not at all."""

import hashlib
import time
from pathlib import Path
from tempfile import TemporaryDirectory

TIMEOUT = 15  # seconds of silence before an attempt is given up
PAUSES = (1.0, 3.0, 9.0)  # seconds before each further attempt
LONGEST_PAUSE = 60


def cache_folder() -> Path:
    """Where this user's downloads are kept."""
    import pooch

    return Path(pooch.os_cache("ldl_lit"))


def has_checksum(path: Path, checksum: str) -> bool:
    """Whether the file has this SHA-256, or this git blob id."""
    content = path.read_bytes()
    blob = hashlib.sha1(b"blob %d\0" % len(content) + content, usedforsecurity=False)
    return checksum in (hashlib.sha256(content).hexdigest(), blob.hexdigest())


def _fetch(url: str, checksum: str, target: Path) -> Path:
    import pooch

    with TemporaryDirectory(dir=target.parent) as scratch:
        draft = Path(scratch) / target.name
        pooch.HTTPDownloader(progressbar=True, timeout=TIMEOUT)(url, str(draft), None)
        if not has_checksum(draft, checksum):
            raise ValueError("what arrived does not have the published checksum")
        return draft.replace(target)


def download_file(url: str, checksum: str, target: Path) -> Path:
    """Save `url` as `target`. A failure that may pass is tried again, after a growing pause."""
    target.parent.mkdir(parents=True, exist_ok=True)
    for pause in PAUSES:
        try:
            return _fetch(url, checksum, target)
        except (OSError, ValueError) as error:
            if (response := getattr(error, "response", None)) is not None:
                if response.status_code < 500 and response.status_code not in (408, 429):
                    raise
                if (asked := response.headers.get("Retry-After", "")).isdigit():
                    pause = min(max(pause, int(asked)), LONGEST_PAUSE)
        time.sleep(pause)
    return _fetch(url, checksum, target)
