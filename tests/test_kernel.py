import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import rel_entr, softmax
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import laplacian_kernel, manhattan_distances

from ldl_lit import BFGSLLD, KernelMaxEnt, MeanDistribution, datasets
from ldl_lit.fitting import exact_tuning, neighbourhoods
from ldl_lit.fitting.design import Design
from ldl_lit.fitting.exact import Regression
from ldl_lit.fitting.examples import Examples
from ldl_lit.fitting.folds import Units
from ldl_lit.fitting.solvers import Solver
from ldl_lit.kernel import KERNELS, kernel_loss, nystroem
from ldl_lit.objective import gradient_error
from tests.hard_data import CASES, MISHAPS, draw, subjects


def test_with_every_row_a_landmark_it_is_kernel_logistic_regression(planted):
    X, D = planted[0][:15], planted[1][:15]
    Z = X / X.std(axis=0)
    K = laplacian_kernel(Z, gamma=1 / (0.8 * manhattan_distances(Z).mean()))

    def unpack(flat):
        a = flat[3:].reshape(15, 3)
        return a, softmax(K @ a + flat[:3], axis=1)

    def objective(flat):
        a, P = unpack(flat)
        return rel_entr(D, P).sum() + 0.1 * np.trace(a.T @ K @ a)

    expected = unpack(minimize(objective, np.zeros(48), tol=1e-9).x)[1]
    model = KernelMaxEnt(0.8, kernel="laplacian", l2=0.1).fit(X, D)
    assert model.predict(X) == pytest.approx(expected, abs=1e-4)


def test_few_landmarks_already_beat_the_linear_model_on_gengs_surface():
    data, surface = datasets.make_geng(), datasets.geng_surface(20)
    kernel, linear = (
        m.fit(data.data, data.target) for m in (KernelMaxEnt(n_components=100), BFGSLLD())
    )
    assert kernel.dual_coef_.shape == (3, 100)
    assert (
        kernel.score(surface.data, surface.target) > linear.score(surface.data, surface.target) / 3
    )


def by_features(model, X, D, weights):
    """The same model from L-BFGS on Nystroem features."""
    Z = Design(X, weights).Z[:, :-1]
    among = KERNELS[model.kernel_](Z, Z)
    design = Design(nystroem(among, among, model.sigma_)[0], weights, standardize=False)
    return softmax(design.Z @ Solver(design, D, model.l2_).fit_ridge(10_000, 1e-8).x.T, axis=1)


@pytest.mark.parametrize("case", ["plain", "imbalanced", "one-hot", "single votes, 4 categories"])
@pytest.mark.parametrize("l2", [0.01, 3.0])
def test_the_fit_on_all_rows_agrees_with_lbfgs_on_features(case, l2):
    X, D, _ = CASES[case](np.random.default_rng(0))
    weights = 1.0 + np.arange(len(D)) % 3
    model = KernelMaxEnt(1.0, kernel="gaussian", l2=l2).fit(X, D, weights)
    assert model.predict(X) == pytest.approx(by_features(model, X, D, weights), abs=1e-3)
    assert np.abs(model.dual_coef_).max() < 10 * 3 / (2 * l2)


def test_without_a_ridge_equal_rows_get_their_mean():
    X, D, _ = CASES["single votes, 4 categories"](np.random.default_rng(0))
    expected = X.T @ D / X.sum(axis=0)[:, None]
    assert KernelMaxEnt(l2=0).fit(X, D).predict(np.eye(4)) == pytest.approx(expected, abs=1e-5)


def test_g_is_the_slope_along_any_move_of_the_weights(planted):
    (X, D), rng = planted, np.random.default_rng(0)
    K, v = laplacian_kernel(X), rng.random(120)
    a = rng.normal(size=D.shape)
    G = kernel_loss(a, K @ a, D, 0.3, v)[1]
    assert gradient_error(lambda a: kernel_loss(a, K @ a, D, 0.3, v)[0], K @ G, a) < 1e-6


@pytest.mark.parametrize("groups", [None, np.arange(120) ** 2 % 11])
def test_held_out_errors_are_those_of_real_refits(planted, groups):
    X, D = planted
    K, weights, units = laplacian_kernel(X), 1.0 + np.arange(120) % 3, Units.of(X, D, groups)
    features, expected = np.linalg.cholesky(K), np.empty(120)
    for held in units.numbers == np.unique(units.numbers)[:, None]:
        refit = Ridge(0.5).fit(features[~held], D[~held], weights[~held])
        expected[held] = np.sum((D[held] - refit.predict(features[held])) ** 2, axis=1)
    misses = Regression(K, 0.5, weights).misses(D, units)
    assert np.sum(misses**2, axis=1) == pytest.approx(expected, rel=1e-4)


def test_every_row_is_a_landmark_where_that_is_affordable():
    sizes = [(30, 3), (3000, 3), (3001, 3), (3000, 500)]
    assert [KernelMaxEnt()._n_landmarks(*size) for size in sizes] == [30, 3000, 1000, 1000]
    data = datasets.make_local_correlation(1100)
    model = KernelMaxEnt().fit(data.data, data.target)
    again = KernelMaxEnt(**model._choices(), random_state=1).fit(data.data, data.target)
    assert model.dual_coef_.shape[1] == 1100
    assert np.array_equal(again.predict(data.data), model.predict(data.data))


def in_small_parts(monkeypatch):
    monkeypatch.setattr(exact_tuning, "FEW_ROWS", 90)
    monkeypatch.setattr(neighbourhoods, "PART", 100)


@pytest.mark.parametrize("mishap", ["bootstrap", "each row twice", "tiny weights", "huge weights"])
@pytest.mark.parametrize("strength", [0, 1])
def test_tuning_in_parts_is_as_good_as_tuning_on_everything(monkeypatch, mishap, strength):
    rng = np.random.default_rng(0)
    X, D = draw(rng, 1200, strength=strength)
    training = MISHAPS[mishap](rng, X[:200], D[:200])
    whole = KernelMaxEnt().fit(*training).score(X[200:], D[200:])
    in_small_parts(monkeypatch)
    assert KernelMaxEnt().fit(*training).score(X[200:], D[200:]) > 1.05 * whole


@pytest.mark.parametrize("strength, least_skill", [(0, -0.03), (1, 0.2)])
def test_tuning_in_parts_holds_groups_out(monkeypatch, strength, least_skill):
    in_small_parts(monkeypatch)
    X, D, groups = subjects(np.random.default_rng(0), 260, strength)
    ours, mean = (
        model.fit(X[:480], D[:480], groups=groups[:480]).score(X[480:], D[480:])
        for model in (KernelMaxEnt(), MeanDistribution())
    )
    assert 1 - ours / mean > least_skill


def test_a_signal_that_lies_between_the_parts_is_kept():
    rng = np.random.default_rng(0)
    treated = np.arange(1000) % 2
    X = treated[:, None] + rng.normal(0, 0.01, (1000, 5))
    truth = softmax(np.outer(treated, [1.0, 0, -1]), axis=1)
    D = softmax(np.log(truth) + rng.normal(0, 0.1, truth.shape), axis=1)
    assert KernelMaxEnt().fit(X, D).predict(X) == pytest.approx(truth, abs=0.02)


def test_the_parts_hold_each_row_once_whatever_the_order():
    data = datasets.make_local_correlation(1100)
    shuffled = np.random.default_rng(0).permutation(1100)

    def parts(rows):
        X, D = data.data[rows], data.target[rows]
        found = neighbourhoods.neighbourhoods(X, Examples(X, D, np.ones(1100)))
        return [sorted(rows[part]) for part in found]

    assert parts(shuffled) == parts(np.arange(1100))
    assert [len(part) for part in parts(shuffled)] == [220] * 5
    assert sorted(sum(parts(shuffled), [])) == list(range(1100))


def test_the_regression_does_not_stand_in_for_a_few_far_clusters():
    data = datasets.make_local_correlation(820)
    assert KernelMaxEnt().fit(data.data, data.target).held_out_prediction_ is None


@pytest.mark.parametrize("spread, stands_in", [(0.1, True), (2.0, False)])
def test_the_regression_stands_in_for_refits_only_on_flat_degrees(spread, stands_in):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(850, 3))
    D = softmax(spread * (np.sin(2 * X) + rng.normal(size=X.shape)), axis=1)
    model = KernelMaxEnt().fit(X, D)
    assert (model.held_out_prediction_ is not None) == stands_in
    if stands_in:
        refit = KernelMaxEnt(**model._choices()).fit(X[1:], D[1:])
        assert model.held_out_prediction_[:1] == pytest.approx(refit.predict(X[:1]), abs=5e-4)
