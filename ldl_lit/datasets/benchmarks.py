"""The public benchmark sets of Xin Geng's collection, which are downloaded and never shipped."""

import os
import re
import warnings
from pathlib import Path

from sklearn.utils import Bunch

from ldl_lit.datasets.downloads import cache_folder, download_file, has_checksum
from ldl_lit.datasets.files import read_dataset

ADDRESS = (
    "https://raw.githubusercontent.com/SpriteMisaka/PyLDL/"
    "082937638e075b35d349a2e69e36219d52512dc8/datasets/"
)
SCENE_ADDRESS = (
    "https://raw.githubusercontent.com/yunan-ML/LDL-LRR/"
    "21d70d9afd5e064f2fa38dd8e0e27834242466e6/datasets/"
)
SCENE_COPY = "ns.mat"  # in float32, and with its own name for the labels

#: Each benchmark's name, and the SHA-256 of its file where that is known.
BENCHMARKS: dict[str, str | None] = {
    "Movie": "5c8629905fdf18640410d43b30f1a84c17473df38e48f279f5a2af11019a1bac",
    "SBU_3DFE": "59dec80525aaa859b8400a92e5b94e54b405ce6ed60bfad9ec95e58964e84707",
    "SJAFFE": "bdd53fb033a275b39b8fd873809cd69f3cee13234f5aa472aea0f5ad73b8a04b",
    "Yeast_alpha": "8b7f7788371326776299407785a5520cd05b194f57cf3babdeb21fe3d4281167",
    "Yeast_cdc": "c59015213b54a93d1142c2dda0cf4907b5672d25d3343abc8b34f1cf8ce7ccc9",
    "Yeast_cold": "7b1f599ec4791052f9549c62cc6c8677af3e982a9f4bddb298c2bb2694811f21",
    "Yeast_diau": "adb77a20d5d84ea0e28bfa5c99ba094e9ba950b0d0e65bfb24551badfb8ce1ac",
    "Yeast_dtt": "26ecc88e892f5964140ff144d372d15c83112f10e781c8ed497458b9286e1f1a",
    "Yeast_elu": "d78808326a3e80ada817e1fb77308a4561a23176843a216f458e77e0e2a8937f",
    "Yeast_heat": "6d55eccc10c97969542c5acc58194e34fe046557f876fc1ae3cd3f7a46159c94",
    "Yeast_spo": "5a0bf3c55f268b24ff8b846a135befe2bc25ed085a46fc1c4b7f4c1f4c8ff16f",
    "Yeast_spo5": "24e55ad6a9e68fcf80880e526c617ef44bd496022b99e49e397356e6b5e520ad",
    "Yeast_spoem": "925259095ffe88269661e39fdeea39e558954356817b0480d777a98bbc917ca1",
    "Natural_Scene": "a0398a8277cae4fa80415763e92ab973d531ac2a8048264d243cbe8103dfd65a",
    "SCUT_FBP": "2851c11a0b98ad84483784230b597eca81108583b60ed3cc8674816ab48c03de",
    "emotion6": "2cc3b82d142b5eb27509105540390a8a7de2d6780b898d8e69c29a12a2e409a5",
    "Human_Gene": None,
}
#: The files that we know only by the ids that git gives them.
BLOB_IDS = {
    "Human_Gene.mat": "6b280e60ec8c4a18e52f62064daa43ddb65d06ae",
    "Natural_Scene.mat": "dbcd075e2ca9f6627cfe026a276181646f4d0527",
}
#: The eight Yeast sets that both papers use, in their order.
YEAST = tuple(f"Yeast_{x}" for x in ["alpha", "cdc", "elu", "diau", "heat", "spo", "cold", "dtt"])


def _canonical(name: str) -> str:
    def letters(text: str) -> str:
        return re.sub(r"[\s_-]", "", text.lower())

    for known in BENCHMARKS:
        if letters(known) == letters(name):
            return known
    raise ValueError(
        f"There is no benchmark called {name!r}. Choose from {', '.join(BENCHMARKS)}, "
        "or read a file of your own with read_dataset."
    )


def _checksum(name: str, file: str) -> str:
    return BLOB_IDS.get(file) or str(BENCHMARKS[name])


def _verified(name: str, path: Path, url: str) -> Path:
    if not has_checksum(path, _checksum(name, path.name)):
        message = f"{path} does not have the published checksum."
        if path.name not in BLOB_IDS:
            raise ValueError(f"{message} Delete it, or replace it with {url}")
        # Users had to find these two for themselves, so their own copies must stay usable.
        warnings.warn(f"{message} Results may differ from the published ones.", stacklevel=3)
    return path


def fetch_dataset(name: str, *, download: bool = True) -> Path:
    """The path of a benchmark's file: in `LDL_LIT_DATA`, else in the cache, else downloaded.

    Nothing is downloaded if `download` is False or `LDL_LIT_OFFLINE` is set.

    Parameters
    ----------
    name : str
        A key of `BENCHMARKS`.
    download : bool, default=True

    Returns
    -------
    Path
    """
    name = _canonical(name)
    address, file = (
        (SCENE_ADDRESS, SCENE_COPY) if name == "Natural_Scene" else (ADDRESS, f"{name}.mat")
    )
    url, cache = address + file, cache_folder()
    own = os.environ.get("LDL_LIT_DATA")
    folders = [Path(own).expanduser(), cache] if own else [cache]
    for folder in folders:
        for path in (folder / f"{name}.mat", folder / file):
            if path.is_file():
                return _verified(name, path, url)
    reason = "downloading is switched off"
    if download and not os.environ.get("LDL_LIT_OFFLINE"):
        try:
            return download_file(url, _checksum(name, file), cache / file)
        except (OSError, ValueError) as error:
            reason = f"the download failed ({error})"
    raise FileNotFoundError(
        f"{file} is needed. Run `make data`, or fetch {url} and put it in {folders[0]}, "
        f"or set LDL_LIT_DATA to a folder that has it. Just now {reason}."
    )


def load_dataset(name: str, *, download: bool = True) -> Bunch:
    """A benchmark as a Bunch with `data`, `target`, `name`, `feature_names` and `target_names`.

    Case, hyphens and underscores in `name` do not matter: ``"s-JAFFE"`` is ``"SJAFFE"``.

    Parameters
    ----------
    name : str
        A key of `BENCHMARKS`.
    download : bool, default=True

    Returns
    -------
    Bunch
        `data` of shape (n, q) and `target` of shape (n, c), with their names.
    """
    path = fetch_dataset(name, download=download)
    data = read_dataset(path, "label_distribution" if path.name == SCENE_COPY else "labels")
    data.name = _canonical(name)
    return data
