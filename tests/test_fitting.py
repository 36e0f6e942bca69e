"""The machinery around the derivations changes no result."""

from functools import partial

import numpy as np
import pytest
from scipy import sparse
from scipy.special import softmax
from sklearn.base import clone
from sklearn.linear_model import Ridge

import ldl_lit as L
from ldl_lit.fitting.calibration import calibrate
from ldl_lit.fitting.design import Design
from ldl_lit.fitting.folds import Units, stratified_folds
from ldl_lit.fitting.objectives import data_loss
from ldl_lit.fitting.regression import by_folds, by_rows
from ldl_lit.fitting.storage import order_statistics
from ldl_lit.objective import cross_entropy, gradient_error, kl_loss
from ldl_lit.refinements import calibration_loss, whitened
from tests.estimators import LINEAR, MAXENT, Smooth
from tests.hard_data import CASES, draw

rng = np.random.default_rng(0)
THETA, WEIGHTS = rng.normal(size=(3, 4)), rng.uniform(0.2, 3, 120)
FIXED, DOUBTFUL = rng.normal(size=(2, 120, 3))


def test_blocks_add_up_to_the_plain_loss():
    X, D = draw(np.random.default_rng(0), n=9000, q=4, c=3)
    weights = np.tile(WEIGHTS, 75)
    design = Design(X, weights, intercept=False, standardize=False)
    assert len(design.blocks(3)) > 1
    for ours, plain in zip(
        data_loss(design, D)(THETA), cross_entropy(THETA, X, D, weights), strict=True
    ):
        assert ours == pytest.approx(plain)


def test_whitening_is_a_change_of_variables(planted):
    loss = partial(kl_loss, X=planted[0], D=planted[1])
    B, r = np.tril(np.arange(16.0).reshape(4, 4) / 20), WEIGHTS[:12].reshape(3, 4)
    f, U = whitened(loss, THETA, B, r), THETA[::-1]
    assert f(U)[0] == pytest.approx(loss(THETA + r * U @ B)[0])
    assert gradient_error(lambda u: f(u)[0], f(U)[1], U) < 1e-7


@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_leave_one_out_equals_refitting(planted, intercept, form):
    X, D = planted[0] * (planted[0] > 0.3), planted[1]
    design = Design(form(X), WEIGHTS, intercept=intercept, standardize=False)
    units = Units.of(X, D)
    fit = next(by_rows(design, D, np.array([2.0]), units))
    refit = Ridge(2.0, fit_intercept=intercept).fit(X[1:], D[1:], WEIGHTS[1:])
    assert D[0] - fit.misses[0] == pytest.approx(refit.predict(X[:1])[0])
    held = units.folds(design.n_folds)[0]
    refit.fit(X[~held], D[~held], WEIGHTS[~held])
    folded = next(by_folds(design, D, np.array([2.0]), units))
    assert (D - folded.misses)[held] == pytest.approx(refit.predict(X[held]))


def test_folds_without_a_gram_matrix_equal_refitting():
    X, D = draw(np.random.default_rng(0), n=30, q=2100)
    design, units = Design(X, standardize=False), Units.of(X, D)
    held = units.folds(design.n_folds)[0]
    folded = next(by_folds(design, D, np.array([500.0]), units))
    expected = Ridge(500.0).fit(X[~held], D[~held]).predict(X[held])
    assert (D - folded.misses)[held] == pytest.approx(expected, abs=1e-3)


def test_a_row_is_left_out_with_its_copies(planted):
    rows = np.r_[0, 0, :120]
    X, D = planted[0][rows], planted[1][rows]
    fit = next(by_rows(Design(X, standardize=False), D, np.array([2.0]), Units.of(X, D)))
    assert D[0] - fit.misses[0] == pytest.approx(Ridge(2.0).fit(X[3:], D[3:]).predict(X[:1])[0])


def test_folds_hold_out_every_row_once(planted):
    classes, units = np.repeat([0, 1], [117, 3]), Units.of(*planted)
    for masks in (
        units.folds(3),
        units.folds(3, np.random.default_rng(0)),
        stratified_folds(classes, 3),
    ):
        assert (np.sum(masks, axis=0) == 1).all() and (np.sum(masks, axis=1) == 40).all()
    assert [classes[held].sum() for held in masks] == [1, 1, 1]


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_order_statistics_are_those_of_sorting(form):
    X = np.random.default_rng(0).integers(-3, 4, (9, 40)) * 1.0
    X[:, :3] = np.abs(X[:, :3]) * [0, 1, -1]
    assert np.array_equal(order_statistics(form(X), list(range(9))), np.sort(X, axis=0))


def test_gradient_of_the_calibration_loss(planted):
    f = partial(calibration_loss, fixed=FIXED, doubtful=DOUBTFUL, D=planted[1], v=WEIGHTS)
    assert gradient_error(lambda x: f(x)[0], f(THETA[0])[1], THETA[0]) < 1e-7


def test_calibration_recovers_a_planted_factor():
    truth = softmax(FIXED + 0.4 * DOUBTFUL + [1, 0, -1], axis=1)
    a, b = calibrate(FIXED, DOUBTFUL, truth, WEIGHTS, True)
    assert a == pytest.approx(0.4, abs=1e-5) and b == pytest.approx([1, 0, -1], abs=1e-5)


@pytest.mark.parametrize("case", ["mixed units", "wide signal", "wide one-hot", "noise"])
@pytest.mark.parametrize("intercept", [False, True])
def test_there_is_one_ridge_rule(case, intercept):
    X, D, _ = CASES[case](np.random.default_rng(0))
    expected = L.BFGSLLD(fit_intercept=intercept).fit(X, D).l2_
    assert L.LDLSCL(fit_intercept=intercept).fit(X, D).lambda1_ == expected
    assert L.COSLDL(fit_intercept=intercept).fit(X, D).lambda2_ == expected


@pytest.mark.parametrize("cls", [*MAXENT, Smooth, L.EDL])
@pytest.mark.parametrize("case", ["mixed units", "times 1e-6", "wide one-hot", "noise"])
def test_a_model_refitted_with_its_chosen_values_is_the_same(cls, case):
    X, D, _ = CASES[case](np.random.default_rng(0))
    model = cls().fit(X, D)
    automatic = [name for name, value in model.get_params().items() if value == "auto"]
    chosen = {name: getattr(model, f"{name}_") for name in automatic}
    assert chosen
    interdependent = cls is L.KernelMaxEnt  # the best kernel depends on the width
    one_by_one = [] if interdependent else [{name: chosen[name]} for name in chosen]
    for fixed in [chosen, *one_by_one]:
        again = clone(model).set_params(**fixed).fit(X, D)
        assert again.predict(X) == pytest.approx(model.predict(X), abs=1e-7), fixed


@pytest.mark.parametrize(
    "model",
    [cls() for cls in LINEAR] + [m for m in L.paper_methods().values() if type(m) in LINEAR],
    ids=lambda model: type(model).__name__,
)
def test_coef_and_intercept_reproduce_predict(model):
    data = L.datasets.make_local_correlation(n=150)
    X = data.data * [1, 3, 0.3, 1] + 0.5
    model.fit(X, data.target)
    assert model.predict(X) == pytest.approx(softmax(X @ model.coef_.T + model.intercept_, axis=1))
