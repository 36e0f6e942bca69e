"""A loss on the predicted degrees: LDL-LRR's, and the user's own."""

from functools import partial
from itertools import product

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit, rel_entr, softmax

import ldl_lit as L
from ldl_lit.fitting import design
from ldl_lit.objective import gradient_error
from ldl_lit.ranking import ranking_loss, summed_loss


def as_published(P, D, gamma):
    """Each row's share of the paper's sum over all ordered pairs."""
    total, c = np.zeros(len(D)), D.shape[1]
    for u, v in product(range(c), repeat=2):
        t, z = (np.sign(D[:, u] - D[:, v]) + 1) / 2, gamma * (P[:, u] - P[:, v])
        total -= (D[:, u] - D[:, v]) ** 2 * (t * np.log(expit(z)) + (1 - t) * np.log(expit(-z)))
    return total / (2 * c**2)


def squared(P, D):
    return np.sum((P - D) ** 2, axis=1), 2 * (P - D)


@pytest.mark.parametrize("gamma", [1, 100])
def test_the_ranking_loss_and_its_derivatives_under_ties(gamma):
    rng = np.random.default_rng(0)
    P, D = rng.dirichlet(np.ones(5), 9), rng.multinomial(6, np.ones(5) / 5, 9) / 6
    losses, Q = ranking_loss(P, D, gamma)
    assert losses == pytest.approx(as_published(P, D, gamma))
    assert gradient_error(lambda P: as_published(P, D, gamma).sum(), Q, P) < 1e-6
    X, theta, loss = (
        rng.normal(size=(9, 3)),
        rng.normal(size=(5, 3)),
        partial(ranking_loss, gamma=gamma),
    )
    term = partial(summed_loss, X=X, D=D, loss=loss, v=rng.random(9))
    assert gradient_error(lambda theta: term(theta)[0], term(theta)[1], theta) < 1e-6


@pytest.mark.parametrize(
    "model, extra",
    [
        (L.LDLLRR(5, 0.5, gamma=30), lambda P, D: 5 * as_published(P, D, 30)),
        (L.PenalizedMaxEnt(loss=ranking_loss, l2=0.5), lambda P, D: as_published(P, D, 100)),
        (L.PenalizedMaxEnt(loss=squared, loss_weight=9, l2=0.5), lambda P, D: 9 * squared(P, D)[0]),
        (
            L.PenalizedMaxEnt(lambda t: (0.5 * np.sum(t**2), t), loss=squared, loss_weight=9, l2=0),
            lambda P, D: 9 * squared(P, D)[0],
        ),
    ],
)
def test_the_fit_agrees_with_an_independent_solver(planted, model, extra, monkeypatch):
    monkeypatch.setattr(design, "BLOCK_SCORES", 100)
    (X, D), weights = planted, 1.0 + np.arange(120) % 3
    centred = X - np.average(X, axis=0, weights=weights)
    Z = centred / np.sqrt(np.average(centred**2, axis=0, weights=weights))

    def predict(flat):
        return softmax(Z @ flat[3:].reshape(4, 3) + flat[:3], axis=1)

    def objective(flat):
        P = predict(flat)
        return weights @ (rel_entr(D, P).sum(axis=1) + extra(P, D)) + 0.5 * np.sum(flat[3:] ** 2)

    expected = predict(minimize(objective, np.zeros(15), method="SLSQP", tol=1e-13).x)
    assert model.fit(X, D, weights).predict(X) == pytest.approx(expected, abs=1e-4)
    assert np.abs(expected - L.BFGSLLD(0.5).fit(X, D, weights).predict(X)).max() > 0.002


@pytest.mark.parametrize(
    "model", [L.LDLLRR(0), L.PenalizedMaxEnt(), L.PenalizedMaxEnt(loss=squared, loss_weight=0)]
)
def test_the_control_is_bfgs_lld(planted, model):
    assert model.fit(*planted).coef_ == pytest.approx(L.BFGSLLD().fit(*planted).coef_, abs=1e-4)


def test_a_loss_may_overwrite_its_arguments(planted):
    def careless(P, D):
        P -= D
        D *= 0
        return np.sum(P**2, axis=1), 2 * P

    ours, tidy = (L.PenalizedMaxEnt(loss=f).fit(*planted).coef_ for f in (careless, squared))
    assert np.array_equal(ours, tidy)


@pytest.mark.parametrize(
    "loss, message",
    [
        (lambda theta: (0, theta), "is a penalty="),
        ("squared", "must be a function of P and D"),
        (lambda P, D: squared(P, D)[0], "two things"),
        (lambda P, D: (squared(P, D)[0].sum(), 2 * (P - D)), r"each row.*shapes \(\) and"),
        (lambda P, D: squared(P, D)[::-1], "shape"),
        (lambda P, D: (squared(P, D)[0], np.nan * P), "NaN"),
    ],
)
def test_a_malformed_loss_is_refused(planted, loss, message):
    with pytest.raises(ValueError, match=message):
        L.PenalizedMaxEnt(loss=loss).fit(*planted)


@pytest.mark.parametrize("wrong", [lambda P, Q: -Q, lambda P, Q: Q / 2, lambda P, Q: P * Q])
def test_a_wrong_derivative_is_reported(planted, wrong):
    def loss(P, D):
        losses, Q = squared(P, D)
        return losses, wrong(P, Q)

    with pytest.warns(UserWarning, match="loss's derivative disagrees"):
        L.PenalizedMaxEnt(loss=loss).fit(*planted)
