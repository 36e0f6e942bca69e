"""The original recipes, each against an independent computation."""

from itertools import islice

import numpy as np
import pytest
from scipy.optimize import approx_fprime, brentq
from scipy.special import softmax
from scipy.stats import multivariate_normal

from ldl_lit import datasets, metrics, recipes
from ldl_lit.baselines import draw_examples
from ldl_lit.local import Problem, State, cluster_labels, evaluate

DATA = datasets.make_maxent(n=80, q=5)
X, D = DATA.data, DATA.target
C = D.shape[1]


def exact_iis(X, D, steps):
    theta, sizes = np.eye(D.shape[1], X.shape[1]), abs(X).sum(axis=1)
    for _ in range(steps):
        P = softmax(X @ theta.T, axis=1)
        for j, r in np.ndindex(theta.shape):

            def gap(delta, x=X[:, r], p=P[:, j], d=D[:, j]):
                return np.sum(p * x * np.exp(delta * np.sign(x) * sizes)) - d @ x

            theta[j, r] += brentq(gap, -1, 1)
    return softmax(X @ theta.T, axis=1)


@pytest.mark.data
@pytest.mark.parametrize("name", ["Yeast_heat", "Yeast_cold"])
@pytest.mark.parametrize("steps", [0, 50])
def test_on_yeast_the_closed_form_follows_the_toolboxs_root_searches(name, steps):
    yeast = datasets.load_dataset(name)
    X, D = yeast.data[:500], yeast.target[:500]
    ours = metrics.euclidean(D, recipes.after(steps, recipes.toolbox_iis, X, D)(X))
    assert ours == pytest.approx(metrics.euclidean(D, exact_iis(X, D, steps)), rel=0.005)


@pytest.mark.parametrize("layer, part", list(np.ndindex(3, 2)))
def test_backpropagation_matches_finite_differences(layer, part):
    rng = np.random.default_rng(0)
    layers = [[rng.normal(size=s), rng.normal(size=s[1])] for s in [(5, 3), (3, 4), (4, C)]]
    exact, point = recipes.backpropagate(layers, X, D)[layer][part], layers[layer][part]

    def loss(flat):
        layers[layer][part] = flat.reshape(point.shape)
        return np.mean((recipes.activations(layers, X)[-1] - D) ** 2)

    assert np.allclose(approx_fprime(point.ravel(), loss), exact.ravel(), atol=1e-5)


@pytest.mark.parametrize("density", [1, 0.03])
def test_an_epoch_is_a_twentieth_of_the_gradient(density):
    features = X * (np.random.default_rng(0).random(X.shape) < density)
    start = recipes.network_start(features, C)
    gradients = recipes.backpropagate(start, features, D)
    moved = [(W - G / 20, b - g / 20) for (W, b), (G, g) in zip(start, gradients, strict=True)]
    before, after = (f(features) for f in islice(recipes.toolbox_network(features, D), 2))
    assert np.allclose(after, recipes.network_predict(moved, features), atol=1e-4)
    assert abs(after - before).max() > 0.01


def test_the_networks_start_ignores_units_and_constant_features():
    features = np.column_stack([X, np.ones(len(X))])
    outputs = [
        recipes.network_predict(recipes.network_start(Z, C), Z)
        for Z in (features, 7 * features + 2)
    ]
    assert np.allclose(*outputs, atol=1e-4)


def test_bayes_matches_scipys_densities_where_nothing_overflows():
    joint = []
    for counts in draw_examples(D, np.ones(len(D)), D.size).T:
        drawn = np.repeat(X, counts, axis=0)
        density = multivariate_normal(drawn.mean(axis=0), np.cov(drawn.T, ddof=0))
        joint.append(len(drawn) * density.pdf(X))
    expected = np.transpose(joint / np.sum(joint, axis=0))
    assert np.allclose(recipes.toolbox_bayes(X, D)(X), expected, atol=1e-7)


def test_bayes_is_uniform_where_every_density_vanishes():
    assert np.allclose(recipes.toolbox_bayes(X, D)(X + 1000), 1 / C)


@pytest.mark.parametrize("block", range(3))
def test_a_normalised_step_follows_the_numerical_gradient_of_eq_10(block):
    rng, mu = np.random.default_rng(0), 0.3
    problem = Problem(X[:10], D[:10], cluster_labels(D, 2)[0], 0.1, 0.2, 2.0)
    state = State(rng.normal(size=(C, 5)), rng.normal(size=(C, 2)), rng.uniform(0.3, 1, (10, 2)))

    def eq10(flat):
        changed = state._replace(**{State._fields[block]: flat.reshape(state[block].shape)})
        return evaluate(problem, changed).value + mu * np.sum(1 / changed.C)

    gradient = approx_fprime(state[block].ravel(), eq10)
    move = recipes.normalised_step(problem, evaluate(problem, state), mu)[block] - state[block]
    assert np.allclose(move.ravel(), -0.05 * gradient / np.linalg.norm(gradient), atol=1e-6)


@pytest.mark.parametrize("m", [0, 3])
def test_the_authors_steps_learn_within_250_rounds(m):
    model = recipes.authors_ldl_scl(X, D, m)
    assert len(model.run.path) <= 251 and model.run.state.C.shape == (len(X), m)
    assert np.abs(model.predict(X) - D).mean() < np.abs(D.mean(axis=0) - D).mean() / 2
