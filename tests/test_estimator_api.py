import pickle
import random
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
import sklearn
from scipy import sparse
from scipy.special import softmax
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_info

import ldl_lit as L
from ldl_lit import metrics
from tests.estimators import ALL, MAXENT, POOLED
from tests.hard_data import CASES, subjects

every = pytest.mark.parametrize("cls", ALL)


@every
def test_model_selection_needs_no_custom_scorer(planted, cls):
    X, D = planted
    search = GridSearchCV(
        make_pipeline(StandardScaler(), cls()),
        {"standardscaler__with_std": [True, False]},
        cv=2,
        error_score="raise",
    )
    P = search.fit(X, D).predict(X)
    assert search.score(X, D) == -metrics.kl(D, P)
    assert P.min() >= 0 and P.sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("name", metrics.MEASURES)
def test_every_scorer_prefers_the_better_model(planted, name):
    good, poor = (
        cross_validate(m, *planted, cv=2, scoring=metrics.get_scorer(name))["test_score"]
        for m in (L.BFGSLLD(), L.MeanDistribution())
    )
    assert (good > poor).all()


@every
def test_the_target_may_be_called_y_or_d(planted, cls):
    X, D = planted
    expected = cls().fit(X, D).score(X, D)
    assert cls().fit(X, y=D).score(X, y=D) == cls().fit(X, D=D).score(X, D=D) == expected
    with pytest.raises(TypeError, match="only one"):
        cls().fit(X, D, D=D)
    with pytest.raises(ValueError, match="requires y"):
        cls().fit(X)


def test_overflowing_scores_are_refused(planted):
    X, D = planted
    with pytest.raises(ValueError, match="so large in row 1"):
        L.BFGSLLD().fit(X / 1e6, D).predict(np.array([X[0], np.full(4, 1e307)]))


def test_groups_are_routed_without_being_asked_for():
    X, D, groups = subjects(np.random.default_rng(0))
    with sklearn.config_context(enable_metadata_routing=True):
        routed = make_pipeline(StandardScaler(), L.BFGSLLD()).fit(X, D, groups=groups)
    by_prefix = make_pipeline(StandardScaler(), L.BFGSLLD()).fit(X, D, bfgslld__groups=groups)
    assert routed[-1].l2_ == by_prefix[-1].l2_ > 10 * L.BFGSLLD().fit(X, D).l2_


def test_weights_can_be_routed(planted):
    with sklearn.config_context(enable_metadata_routing=True):
        model = (
            L.BFGSLLD().set_fit_request(sample_weight=True).set_score_request(sample_weight=False)
        )
        scores = cross_validate(model, *planted, cv=2, params={"sample_weight": np.arange(120.0)})
    assert np.isfinite(scores["test_score"]).all()


@every
def test_every_container_gives_the_same_model_and_is_left_alone(planted, cls):
    X, D = np.maximum(planted[0] * 4, 0).round(), planted[1]
    X.flags.writeable = D.flags.writeable = False
    expected = cls().fit(X, D).predict(X)
    for form in [np.ndarray.tolist, pd.DataFrame, np.float32, np.int64, np.asfortranarray]:
        assert cls().fit(form(X), D.tolist()).predict(form(X)) == pytest.approx(expected, abs=1e-4)
    assert cls().fit(X, np.float32(D)).predict(X) == pytest.approx(expected, abs=0.01)


@every
@pytest.mark.parametrize("form", [sparse.csr_matrix, sparse.csc_array, sparse.coo_array])
def test_sparse_features_give_the_same_model(planted, cls, form):
    X, D = np.maximum(planted[0] - 0.2, 0) + [0, 0, 0, 1e6], planted[1]
    S = form(X)
    model = cls().fit(S, D)
    assert np.array_equal(S.toarray(), X)
    assert model.predict(S) == pytest.approx(model.predict(X))
    assert model.predict(S) == pytest.approx(cls().fit(X, D).predict(X), abs=1e-9)


@pytest.mark.parametrize(
    "cls", [L.BFGSLLD, L.LDLSCL, L.KernelMaxEnt, L.AAkNN, L.AABP, L.PTSVM, *POOLED]
)
def test_so_do_features_that_are_large_enough_to_be_kept_sparse(cls):
    X, D, _ = CASES["words and categories"](np.random.default_rng(0))
    X = np.hstack([X, np.zeros((400, 2200))])
    by_dense, by_sparse = (cls().fit(form(X), D) for form in (np.asarray, sparse.csc_array))
    assert by_sparse.predict(sparse.coo_array(X)) == pytest.approx(by_dense.predict(X), abs=1e-9)


@pytest.mark.parametrize("cls", [*MAXENT, *POOLED, L.EDL])
def test_50000_sparse_features_are_never_made_dense(cls):
    rng = np.random.default_rng(0)
    signal = rng.integers(2, size=(400, 2))
    X = sparse.hstack(
        [sparse.csr_array(signal), sparse.random_array((400, 49_998), density=1e-4, rng=rng)]
    )
    D = softmax(np.c_[2 * signal, np.ones(400)], axis=1)
    tracemalloc.start()
    score = cls().fit(X, D).score(X, D)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 400 * 50_000 * 8 / 2
    assert score > L.MeanDistribution().fit(X, D).score(X, D) / 2


@every
def test_names_are_kept_and_checked(planted, cls):
    X, D = (
        pd.DataFrame(planted[0], columns=list("abcd")),
        pd.DataFrame(planted[1], columns=list("xyz")),
    )
    model = cls().fit(X, D)
    assert list(model.feature_names_in_) == list("abcd") and list(model.label_names_in_) == list(
        "xyz"
    )
    with pytest.raises(ValueError, match="feature names"):
        model.predict(X[list("bacd")])
    with pytest.raises(ValueError, match="labels"):
        model.score(X, D[list("zyx")])
    assert not hasattr(model.fit(*planted), "label_names_in_")


@every
@pytest.mark.parametrize("seed", [7, None])
def test_seeds_pickles_and_global_generators(planted, cls, seed):
    X, D = planted
    model = cls(random_state=seed) if "random_state" in cls().get_params() else cls()
    before = pickle.dumps((np.random.get_state(), random.getstate()))
    P = model.fit(X, D).predict(X)
    assert pickle.dumps((np.random.get_state(), random.getstate())) == before
    assert np.array_equal(pickle.loads(pickle.dumps(model)).predict(X), P)
    assert seed is None or np.array_equal(clone(model).fit(X, D).predict(X), P)


@pytest.mark.parametrize(
    "model",
    [
        L.MeanDistribution(),
        L.BFGSLLD(1.0, standardize=True),
        L.IISLLD(1.0),
        L.EDL(0.5, 0.5, calibrate=False),
        L.COSLDL(0.2, 1.0),
        L.LDLSCL(1, lambda1=1.0, lambda2=0.001, code_ridge=1.0, calibrate=False),
    ],
    ids=str,
)
def test_at_fixed_settings_a_weight_is_a_repeated_row(planted, model):
    (X, D), weights = planted, np.arange(120) % 3
    weighted = clone(model).fit(X, D, sample_weight=weights).predict(X)
    repeated = clone(model).fit(X.repeat(weights, axis=0), D.repeat(weights, axis=0)).predict(X)
    assert weighted == pytest.approx(repeated, abs=1e-3)


# A ranking loss has its minimum away from the mean. test_own_loss.py checks its weights.
@pytest.mark.parametrize("cls", [cls for cls in ALL if cls is not L.LDLLRR])
def test_heavy_rows_win(planted, cls):
    X, D = np.tile(planted[0], (2, 1)), np.repeat([[0.8, 0.2], [0.2, 0.8]], 120, axis=0)
    P = cls().fit(X + 3, D, sample_weight=np.repeat([9, 1], 120)).predict(X + 3)
    assert P[:, 0].mean() == pytest.approx(0.74, abs=0.03)


def test_concurrent_fits_restore_the_thread_limits(planted):
    before = threadpool_info()
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda cls: cls().fit(*planted), 5 * MAXENT))
    assert threadpool_info() == before


def test_import_loads_no_notebook_or_plotting_package():
    heavy = {"matplotlib", "nbdev", "IPython", "ipywidgets"}
    code = f"import sys, ldl_lit; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
