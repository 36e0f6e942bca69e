from itertools import pairwise

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LinearRegression

from ldl_lit import BFGSLLD, LDLSCL, barrier, datasets, ldl_scl, local, paper_methods
from ldl_lit.ldl_scl import NEWTON, PAPER, alternate, fit_ldl_scl, update_codes
from ldl_lit.maxent import entropy
from ldl_lit.objective import gradient_error
from tests.paper_sums import eq10

DATA = datasets.make_local_correlation(n=150)
X, D, LAMBDAS = DATA.data[:25], DATA.target[:25], (0.1, 0.2, 0.7)
rng = np.random.default_rng(0)
WEIGHTS = rng.uniform(0.5, 2, 25)
STATE = local.State(rng.normal(size=(3, 4)), rng.normal(size=(3, 2)), rng.uniform(0.2, 1, (25, 2)))
CENTRES = local.cluster_labels(D, 2)[0]
PROBLEM = local.Problem(X, D, CENTRES, *LAMBDAS, WEIGHTS)


def by_the_paper(state, mu):
    return eq10(*state, X, D, CENTRES, LAMBDAS, mu, WEIGHTS)


def test_centres_are_eq_7_and_never_outnumber_distinct_rows():
    centres, members = local.cluster_labels(D, 3)
    assert centres == pytest.approx(
        np.array([D[members[:, t] == 1].mean(axis=0) for t in range(3)])
    )
    assert len(local.cluster_labels(np.tile(D[:2], (9, 1)), 5)[0]) == 2


def test_gradients_of_eq_10():
    at = local.evaluate(PROBLEM, STATE)
    assert at.value - WEIGHTS @ entropy(D) == pytest.approx(by_the_paper(STATE, 0))
    by_code = local.code_gradient(PROBLEM, at) + barrier.barrier_gradient(STATE.C, 0.3)
    gradients = (
        local.theta_gradient(PROBLEM, at),
        local.w_gradient(PROBLEM, at),
        by_code * WEIGHTS[:, None],
    )
    for block, gradient in zip(STATE._fields, gradients, strict=True):

        def f(x, block=block):
            return by_the_paper(STATE._replace(**{block: x}), 0.3)

        assert gradient_error(f, gradient, getattr(STATE, block)) < 1e-6


@pytest.mark.parametrize("directions", [PAPER, NEWTON])
def test_each_update_moves_one_unknown_and_lowers_eq_10(directions, monkeypatch):
    def recording(update):
        def recorded(*arguments):
            at, length = update(*arguments)
            states.append(at.state)
            return at, length

        return recorded

    states = [STATE]
    for name in ["update_theta", "update_w", "update_codes"]:
        monkeypatch.setattr(ldl_scl, name, recording(getattr(ldl_scl, name)))
    run = alternate(PROBLEM, STATE, 1, 0.5, directions, max_iter=6, tol=0)
    assert len(states) == len(run.path) == 19 and run.mu == 0.5**6 and not run.converged
    for k, (before, after) in enumerate(pairwise(states)):
        moved = [not np.array_equal(a, b) for a, b in zip(before, after, strict=True)]
        assert moved == [k % 3 == unknown for unknown in range(3)]
        mu = 0.5 ** (k // 3)
        assert by_the_paper(after, mu) < by_the_paper(before, mu) and (after.C > 0).all()
        assert run.path[k + 1] == pytest.approx(by_the_paper(after, 0.5 ** ((k + 1) // 3)))


def test_the_loop_ends_where_a_general_solver_stays():
    """At a fixed mu, no move of all three unknowns together lowers Eq. 10 any further."""
    problem = local.Problem(X[:6], D[:6], CENTRES, *LAMBDAS)
    start = STATE._replace(C=STATE.C[:6])
    end = alternate(problem, start, 0.01, 1, NEWTON, max_iter=3000, tol=1e-9).state

    def f(flat):
        theta, w, C = np.split(flat, [12, 18])
        return eq10(
            theta.reshape(3, 4),
            w.reshape(3, 2),
            C.reshape(6, 2),
            X[:6],
            D[:6],
            CENTRES,
            LAMBDAS,
            0.01,
        )

    ours = np.concatenate([part.ravel() for part in end])
    other = minimize(f, ours + 0.05, bounds=[(None, None)] * 18 + [(1e-6, None)] * 12, tol=1e-12)
    assert f(ours) == pytest.approx(other.fun, rel=1e-5)


@pytest.mark.parametrize("m", [0, 3])
def test_the_published_settings_are_the_plain_fit(m):
    new = DATA.data[25:]
    plain, model = fit_ldl_scl(X, D, m), paper_methods()["LDL-SCL"].set_params(m=m).fit(X, D)
    assert plain.predict(new.tolist()) == pytest.approx(model.predict(new), abs=1e-6)
    assert plain.run.path == pytest.approx(model.objective_path_)


def test_faster_steps_are_an_option_of_the_plain_fit():
    slow, fast = (fit_ldl_scl(DATA.data, DATA.target, 3, directions=s).run for s in (PAPER, NEWTON))
    assert fast.path[0] == slow.path[0] and fast.path[-1] < slow.path[-1]
    assert len(fast.path) < len(slow.path)


def test_the_papers_mode_is_one_gradient_step_from_all_ones():
    model = paper_methods()["LDL-SCL"].set_params(max_iter=1, tol=None, m=2).fit(X, D)
    C = np.maximum(local.cluster_labels(D, 2)[1], 0.1)
    ones = np.ones((3, 4))

    def f(theta):
        return eq10(theta, np.ones((3, 2)), C, X, D, model.centres_, [0.001] * 3, 1)

    assert model.objective_path_[0] == pytest.approx(f(ones))
    errors = [gradient_error(f, (ones - model.state_.theta) * 2**k, ones) for k in range(12)]
    assert min(errors) < 1e-5


def test_code_steps_agree_with_a_bounded_solver():
    at = local.evaluate(PROBLEM, STATE)
    for _ in range(60):
        at = update_codes(PROBLEM, at, 0.01, np.ones(25), NEWTON)[0]

    def first_row(code):
        return eq10(STATE.theta, STATE.w, [code], X[:1], D[:1], CENTRES, LAMBDAS, 0.01)

    other = minimize(first_row, STATE.C[0], bounds=[(1e-6, None)] * 2, tol=1e-13)
    assert at.state.C[0] == pytest.approx(other.x, abs=1e-3)


def test_without_codes_it_is_the_ridge_model(planted):
    ours = LDLSCL(m=0, lambda1=2.0, tol=1e-12).fit(*planted).predict(planted[0])
    assert ours == pytest.approx(
        BFGSLLD(2.0, standardize=True).fit(*planted).predict(planted[0]), abs=1e-5
    )


@pytest.mark.parametrize("solver", ["newton", "gradient"])
def test_the_recorded_path_is_eq_10_and_never_rises(solver):
    model = LDLSCL(3, lambda1=0.01, solver=solver, fit_intercept=False, standardize=False).fit(X, D)
    last = eq10(*model.state_, X, D, model.centres_, (0.01, 0.001, 0.001), model.mu_)
    assert model.objective_path_[-1] == pytest.approx(last)
    assert len(model.objective_path_) == 1 + 3 * model.n_iter_
    assert np.diff(model.objective_path_).max() < 1e-10 and (model.codes_ > 0).all()


def test_predict_is_eq_1_with_regressed_codes():
    new = DATA.data[25:]
    paper = paper_methods()["LDL-SCL"].fit(X, D)
    codes = LinearRegression().fit(X, paper.codes_).predict(new)
    assert paper.predict(new) == pytest.approx(
        softmax(new @ paper.state_.theta.T + codes @ paper.w_.T, axis=1)
    )
    assert paper.predict_codes(new) == pytest.approx(codes)
    model = LDLSCL().fit(DATA.data, DATA.target)
    Z = (new - DATA.data.mean(axis=0)) / DATA.data.std(axis=0)
    coded = model.predict_codes(new) @ model.w_.T
    left_over = np.log(model.predict(new)) - Z @ model.state_.theta[:, :4].T - coded
    assert np.ptp(left_over - left_over[:, :1], axis=0) == pytest.approx(0, abs=1e-9)
    assert coded.std(axis=0).max() > 0.1


@pytest.mark.parametrize("change", [{"lambda1": 100.0}, {"lambda3": 1.0}, {"m": 0}, {"m": 2}])
def test_parameters_change_the_predictions(change):
    default, changed = (LDLSCL(**p).fit(DATA.data, DATA.target).predict(X) for p in ({}, change))
    assert np.abs(default - changed).max() > 1e-3


def test_stopping_short_warns_unless_it_was_planned():
    with pytest.warns(ConvergenceWarning):
        LDLSCL(max_iter=2).fit(X, D)
    assert LDLSCL(max_iter=400, tol=None).fit(X, D).n_iter_ == 400
    with pytest.warns(ConvergenceWarning):
        fit_ldl_scl(X, D, 2, max_iter=2)
