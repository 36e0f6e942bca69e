import hashlib
import io
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.io import savemat

from ldl_lit.datasets import BENCHMARKS, benchmarks, downloads, load_dataset


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A loopback server with a made-up SJAFFE, and an empty cache."""
    savemat(file := io.BytesIO(), {"features": np.eye(2), "labels": np.eye(2)})
    site = SimpleNamespace(
        body=file.getvalue(), mode="whole", hits=0, refusals=[], pauses=[], cache=tmp_path / "cache"
    )
    finished = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            site.hits += 1
            if site.refusals:
                self.send_response(site.refusals.pop())
                self.send_header("Retry-After", "2")
                self.end_headers()
                return
            if site.mode == "silent":
                finished.wait(5)
                return
            self.send_response(404 if site.mode == "absent" else 200)
            self.send_header("Content-Length", str(len(site.body)))
            self.end_headers()
            self.wfile.write(
                {"cut": site.body[:99], "other": site.body[::-1]}.get(site.mode, site.body)
            )

    site.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=site.server.serve_forever, args=(0.01,)).start()
    for address in ("ADDRESS", "SCENE_ADDRESS"):
        monkeypatch.setattr(benchmarks, address, f"http://127.0.0.1:{site.server.server_port}/")
    monkeypatch.setattr(downloads, "TIMEOUT", 0.5)
    monkeypatch.setattr(downloads, "time", SimpleNamespace(sleep=site.pauses.append))
    monkeypatch.setattr("pooch.os_cache", lambda name: site.cache)
    monkeypatch.setitem(BENCHMARKS, "SJAFFE", hashlib.sha256(site.body).hexdigest())
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("LDL_LIT_DATA", raising=False)
    monkeypatch.delenv("LDL_LIT_OFFLINE")
    yield site
    finished.set()
    site.server.shutdown()
    site.server.server_close()


def test_a_file_is_downloaded_once_under_any_spelling(site, capsys):
    for name in ["s-JAFFE", "SJAFFE", "sjaffe"]:
        assert load_dataset(name).name == "SJAFFE"
    assert site.hits == 1 and [path.name for path in site.cache.iterdir()] == ["SJAFFE.mat"]
    assert "100%" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["SJAFFE", "Human Gene"])
@pytest.mark.parametrize("mode", ["cut", "other", "absent", "silent"])
def test_a_broken_download_leaves_nothing_and_says_what_to_do(site, name, mode):
    site.mode = mode
    with pytest.raises(FileNotFoundError, match=r"\.mat is needed.*127.0.0.1.*put it in .*cache"):
        load_dataset(name)
    assert not list(site.cache.iterdir()) and site.hits == (1 if mode == "absent" else 4)


def test_a_busy_host_is_tried_again_after_growing_pauses(site):
    site.refusals = [503, 429, 429]
    assert load_dataset("SJAFFE").name == "SJAFFE"
    assert site.pauses == [2, 3, 9]


def test_a_file_known_by_its_git_id_is_verified(site, monkeypatch):
    with pytest.raises(FileNotFoundError, match="checksum"):
        load_dataset("Human_Gene")
    (file := site.cache / "hello").write_bytes(b"hello\n")
    assert downloads.has_checksum(file, "ce013625030ba8dba906f756967f9e9ca394464a")  # from git
    blob = hashlib.sha1(b"blob %d\0" % len(site.body) + site.body).hexdigest()
    monkeypatch.setitem(benchmarks.BLOB_IDS, "Human_Gene.mat", blob)
    assert load_dataset("Human_Gene").name == "Human_Gene"


def test_natural_scene_comes_as_a_copy_unless_the_user_has_the_original(site, monkeypatch):
    original = site.body
    savemat(file := io.BytesIO(), {"features": np.eye(3), "label_distribution": np.eye(3)})
    site.body = file.getvalue()
    monkeypatch.setitem(BENCHMARKS, "Natural_Scene", hashlib.sha256(site.body).hexdigest())
    data = load_dataset("Natural Scene")
    assert data.name == "Natural_Scene" and data.target.shape == (3, 3)
    (site.cache / "Natural_Scene.mat").write_bytes(original)
    with pytest.warns(UserWarning, match="published checksum"):
        assert load_dataset("Natural Scene").target.shape == (2, 2)


def test_the_data_folder_comes_first_and_is_never_written(site, tmp_path, monkeypatch):
    (folder := tmp_path / "data").mkdir()
    (folder / "SJAFFE.mat").write_bytes(site.body)
    monkeypatch.setenv("LDL_LIT_DATA", str(folder))
    assert load_dataset("SJAFFE").target.shape == (2, 2) and site.hits == 0
    monkeypatch.setitem(BENCHMARKS, "Movie", BENCHMARKS["SJAFFE"])
    load_dataset("Movie")
    assert site.hits == 1 and len(list(folder.iterdir())) == 1
    (folder / "SJAFFE.mat").write_bytes(b"damaged")
    with pytest.raises(ValueError, match="checksum"):
        load_dataset("SJAFFE")


def test_downloads_can_be_switched_off(site, monkeypatch):
    monkeypatch.setenv("LDL_LIT_OFFLINE", "1")
    with pytest.raises(FileNotFoundError, match="make data"):
        load_dataset("SJAFFE")
    with pytest.raises(ValueError, match="Choose from"):
        load_dataset("Yeast")
    assert site.hits == 0


@pytest.mark.data
@pytest.mark.parametrize(
    "name, n, q, c",
    [
        ("Yeast-alpha", 2465, 24, 18),
        ("s-JAFFE", 213, 243, 6),
        ("Movie", 7755, 1869, 5),
        ("Natural Scene", 2000, 294, 9),
        ("Emotion6", 1980, 168, 7),
        ("SCUT-FBP", 1500, 300, 5),
    ],
)
def test_real_files(name, n, q, c):
    data = load_dataset(name)
    assert data.data.shape == (n, q) and data.target.shape == (n, c)
    assert (len(data.feature_names), len(data.target_names)) == (q, c)
