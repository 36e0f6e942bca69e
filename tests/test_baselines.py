import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import softmax
from scipy.stats import multivariate_normal
from sklearn.linear_model import LogisticRegression

from ldl_lit import AABP, EDL, PTSVM, AAkNN, MeanDistribution, PTBayes, baselines, paper_methods
from ldl_lit.objective import add, gradient_error


def test_pt_bayes_is_bayes_rule_on_the_draws(planted):
    X, D = planted
    examples = [
        np.repeat(X, counts, axis=0)
        for counts in baselines.draw_examples(D, np.ones(120), D.size).T
    ]
    joint = np.array(
        [len(E) * multivariate_normal(E.mean(0), np.cov(E.T, ddof=0)).pdf(X) for E in examples]
    )
    P = paper_methods()["PT-Bayes"].fit(X, D).predict(X)
    assert pytest.approx((joint / joint.sum(axis=0)).T, abs=1e-4) == P


def test_platt_scaling_is_logistic_regression():
    rng = np.random.default_rng(0)
    first = rng.random(3000) < 0.4
    scores = first + rng.normal(size=3000)
    theirs = LogisticRegression(C=np.inf).fit(scores[:, None], first)
    assert baselines.platt(scores, first) == pytest.approx(
        np.append(theirs.coef_, theirs.intercept_), abs=0.01
    )


def test_coupling_agrees_with_a_constrained_solver():
    R = np.array([[0, 0.9, 0.4], [0.1, 0, 0.7], [0.6, 0.3, 0]])
    total = {"type": "eq", "fun": lambda p: p.sum() - 1}
    other = minimize(
        lambda p: ((R * p - (R * p).T) ** 2).sum(), np.ones(3) / 3, constraints=total, tol=1e-14
    )
    assert baselines.couple(R[None])[0] == pytest.approx(other.x, abs=1e-6)


def test_knn_is_the_mean_of_the_nearest_even_far_from_zero(planted):
    X, D = planted
    nearest = np.argsort(np.linalg.norm(X[1:] - X[0], axis=1))[:5]
    assert AAkNN(calibrate=False).fit(X[1:] + 1e8, D[1:]).predict(X[:1] + 1e8)[0] == pytest.approx(
        D[1:][nearest].mean(axis=0)
    )


def test_knn_weighs_its_neighbours():
    model = AAkNN(k=2, calibrate=False).fit([[0], [1], [9]], np.eye(3), sample_weight=[3, 1, 50])
    assert model.predict([[0.5]])[0] == pytest.approx([0.75, 0.25, 0])


def test_network_gradient(planted):
    v = np.random.default_rng(0).normal(size=17)
    X, D, weights = *planted, np.linspace(0.5, 2, 120)

    def by_hand(v):
        second = v[8:].reshape(3, 3)
        P = softmax(np.tanh(X @ v[:8].reshape(2, 4).T) @ second[:, :2].T + second[:, 2], axis=1)
        return weights @ np.sum((P - D) ** 2, axis=1)

    value, gradient = baselines.network_loss(v, X, D, 2, weights)
    assert value == pytest.approx(by_hand(v)) and gradient_error(by_hand, gradient, v) < 1e-7


def test_edl_minimises_its_triple_sum(planted):
    X = planted[0][:30, :2]
    D = softmax(X @ [[1, 0.9, -1], [0, 0.2, 0.3]], axis=1)
    W = np.where(np.corrcoef(D.T) > 0.7, np.corrcoef(D.T), 0)
    W /= W.sum(axis=1, keepdims=True)
    assert W[0, 1] > 0

    def by_hand(flat):
        theta = flat.reshape(3, 2)
        P = softmax(X @ theta.T, axis=1)
        loss = sum(
            W[j, k] * (D[:, k] - P[:, j]) @ np.log(D[:, k] / P[:, j]) for j, k in np.ndindex(3, 3)
        )
        return loss - 0.5 / 30 * ((theta - theta.mean(axis=0)) ** 2).sum() + 0.25 * (theta**2).sum()

    theta = np.arange(6.0).reshape(3, 2) / 5
    f = add(baselines.edl_loss(X, D, W), lambda t: baselines.edl_penalty(t, 0.5, 0.5, 30))
    value, gradient = f(theta)
    assert (
        value == pytest.approx(by_hand(theta)) and gradient_error(by_hand, gradient, theta) < 1e-7
    )
    other = minimize(by_hand, np.zeros(6), method="Powell", tol=1e-12)
    assert paper_methods()["EDL"].fit(X, D).coef_.ravel() == pytest.approx(other.x, abs=1e-3)


@pytest.mark.parametrize("model", [PTBayes(), PTSVM(), AAkNN(), AABP(), EDL()], ids=str)
@pytest.mark.parametrize("c", [2, 3])
def test_baselines_learn(planted, model, c):
    X, D = planted[0], softmax(2 * planted[0][:, :c], axis=1)
    mean = MeanDistribution().fit(X[:90], D[:90]).score(X[90:], D[90:])
    assert model.fit(X[:90], D[:90]).score(X[90:], D[90:]) > 0.6 * mean


def test_paper_methods_have_the_published_names_and_settings():
    methods = paper_methods()
    names = "COS-LDL LDL-SCL LDLLC EDL PT-Bayes PT-SVM AA-kNN AA-BP IIS-LLD BFGS-LLD"
    assert list(methods) == names.split()
    for name, settings in {
        "COS-LDL": {"lambda1": 0.005, "lambda2": 0.1, "init": "identity", "standardize": False},
        "LDLLC": {"lambda1": 0.005, "lambda2": 0.1, "init": "identity", "fit_intercept": False},
        "LDL-SCL": {"lambda1": 0.001, "lambda2": 0.001, "lambda3": 0.001, "solver": "gradient"},
        "IIS-LLD": {"l2": 0, "fit_intercept": False},
        "PT-SVM": {"C": 1, "gamma": 0.01, "calibrate": False},
        "AA-kNN": {"k": 5, "calibrate": False},
        "EDL": {"xi1": 0.5, "xi2": 0.5, "standardize": False, "calibrate": False},
    }.items():
        assert settings.items() <= methods[name].get_params().items()


@pytest.mark.parametrize("n_draws, zeros", [(400, 0), (4100, 0), (4100, 60)])
def test_pt_svm_learns_in_each_of_its_forms_even_far_from_zero(planted, n_draws, zeros):
    X, D = np.c_[planted[0], np.zeros((120, zeros))], planted[1]
    near, far = (PTSVM(gamma=0.1, n_draws=n_draws, calibrate=False).fit(X + a, D) for a in (0, 1e7))
    assert far.predict(X + 1e7) == pytest.approx(near.predict(X), abs=0.005)
    assert near.score(X, D) > MeanDistribution().fit(X, D).score(X, D) / 2
