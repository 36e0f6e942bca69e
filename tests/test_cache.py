import importlib
import shutil
import subprocess
import sys
from functools import partial

import numpy as np
import pytest
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import ldl_lit as L
from ldl_lit.runner import identity, tasks
from tests.estimators import Smooth, neighbours_alike
from tests.scores import assert_same_scores

pytestmark = pytest.mark.filterwarnings("ignore:Some fits are not cached")


@pytest.fixture
def fits(planted, tmp_path, monkeypatch):
    """Compare through the cache, check the result, and count the fits of the method that ran."""
    ran, fit_with = [], tasks.fit_with
    monkeypatch.setattr(
        tasks, "fit_with", lambda model, *a: ran.append(model) or fit_with(model, *a)
    )

    def count(model, data=planted, cv=2, **options):
        run = partial(
            L.compare, [model], data, cv, **{"measures": "kl", "progress": False} | options
        )
        expected = run()
        ran.clear()
        assert_same_scores(run(cache=tmp_path / "fits"), expected)
        return sum(type(fitted) is type(model) for fitted in ran)

    return count


def test_only_what_is_unchanged_is_served(fits, planted):
    X, D = planted
    assert [fits(L.BFGSLLD()), fits(L.BFGSLLD()), fits(L.BFGSLLD(1.0))] == [2, 0, 2]
    for change in [
        {"cv": KFold(2)},
        {"data": (X, D[::-1])},
        {"data": (X + 1, D)},
        {"measures": "clark"},
        {"sample_weight": np.arange(1, 121)},
        {"groups": np.arange(120) % 9},
    ]:
        assert fits(L.BFGSLLD(), **change) == 2, change


def test_released_packages_are_cached(fits):
    model = make_pipeline(FunctionTransformer(np.tanh), ExtraTreesRegressor(3, min_samples_leaf=9))
    assert [fits(model), fits(model)] == [2, 0]
    assert identity.digest([pytest.approx, partial(abs)])


@pytest.mark.parametrize(
    "model",
    [
        Smooth(),
        L.PenalizedMaxEnt(partial(neighbours_alike)),
        make_pipeline(FunctionTransformer(lambda X: X), L.BFGSLLD()),
        make_pipeline(make_pipeline(L.PenalizedMaxEnt(neighbours_alike))),
    ],
)
def test_code_that_an_edit_could_change_runs_afresh(fits, model):
    with pytest.warns(UserWarning, match="not cached"):
        assert [fits(model), fits(model)] == [2, 2]


def test_so_does_a_replaced_measure(fits, monkeypatch):
    fits(L.BFGSLLD())
    monkeypatch.setitem(L.metrics.MEASURES, "kl", lambda D, P, sample_weight: 1.0)
    assert [fits(L.BFGSLLD()), fits(L.BFGSLLD())] == [2, 2]


@pytest.mark.parametrize("origin", ["index", "folder", "copied by hand"])
def test_only_a_package_from_an_index_has_a_version_to_trust(tmp_path, monkeypatch, origin):
    name = f"made_up_{origin.split()[0]}"
    (tmp_path / f"{name}.py").write_text("def f(): pass")
    if origin != "copied by hand":
        (info := tmp_path / f"{name}-1.0.dist-info").mkdir()
        (info / "METADATA").write_text(f"Name: {name}\nVersion: 1.0")
        (info / "top_level.txt").write_text(name)
    if origin == "folder":
        (info / "direct_url.json").write_text("{}")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(identity, "SITES", [tmp_path])
    identity._distributions.cache_clear()
    function = importlib.import_module(name).f
    if origin == "index":
        assert identity.digest(function)
    else:
        with pytest.raises(ValueError, match="not part of a released package"):
            identity.digest(function)


@pytest.mark.parametrize("content", ["{", "{}", "[]", "null", '{"values": {"kl": null}}'])
def test_a_damaged_entry_is_computed_again(fits, tmp_path, content):
    fits(L.BFGSLLD())
    for entry in (tmp_path / "fits").iterdir():
        entry.write_text(content)
    assert [fits(L.BFGSLLD()), fits(L.BFGSLLD())] == [2, 0]


def test_a_folder_that_cannot_be_written_ends_no_run(fits, tmp_path):
    (tmp_path / "fits").write_text("a file is in the way")
    with pytest.warns(UserWarning, match="cannot be written"):
        assert fits(L.BFGSLLD()) == 2


def test_nor_does_one_that_is_deleted_meanwhile(fits, tmp_path, monkeypatch):
    fit_with = tasks.fit_with

    def delete_and_fit(*arguments):
        shutil.rmtree(tmp_path / "fits", ignore_errors=True)
        fit_with(*arguments)

    monkeypatch.setattr(tasks, "fit_with", delete_and_fit)
    assert fits(L.BFGSLLD()) == 2


def test_an_interrupted_run_resumes(fits, planted, tmp_path, monkeypatch):
    fit_with = tasks.fit_with

    def interrupt_the_second(model, *arguments):
        if (tmp_path / "fits").exists():
            raise KeyboardInterrupt
        fit_with(model, *arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(tasks, "fit_with", interrupt_the_second)
        L.compare([L.BFGSLLD()], planted, 2, measures="kl", cache=tmp_path / "fits")
    assert fits(L.BFGSLLD()) == 1


def test_a_new_process_is_served_until_our_source_changes(tmp_path):
    shutil.copytree(identity.PACKAGE, tmp_path / "ldl_lit")
    edit = "open('ldl_lit/maxent.py', 'a').write('# edited')"

    def entries(after_import="pass"):
        code = (
            f"import ldl_lit as L; {after_import}; "
            "methods = L.paper_methods() | {'k': L.KernelMaxEnt()}; "
            "L.compare(methods, L.datasets.make_maxent(60), 2, cache='fits')"
        )
        subprocess.run([sys.executable, "-c", code], check=True, capture_output=True, cwd=tmp_path)
        return len(list((tmp_path / "fits").iterdir()))

    assert [entries(), entries(), entries(edit), entries()] == [24, 24, 24, 48]
