"""The checks of chapters 11 to 14 and the optional ones, by the name of the reader's function."""

from functools import partial
from typing import Any

import numpy as np
from scipy import stats
from scipy.spatial.distance import cdist
from scipy.special import softmax

from ldl_lit.baselines import knn_predict
from ldl_lit.evaluation import chance_gap, corrected_t_test
from ldl_lit.exercises.inputs import Rng, between, examples, numbers, shares, size, sizes
from ldl_lit.exercises.judging import Arguments, Exercise
from ldl_lit.metrics import squared_chi2
from ldl_lit.validation import Array


def _query(rng: Rng) -> Arguments:
    _, X, D = examples(rng, least_rows=5)
    return X, D, numbers(rng, X.shape[1]), int(rng.integers(1, 5))


def _nearest(X: Array, D: Array, x: Array, k: int, distance: str, order: int = 1) -> Array:
    return D[np.argsort(order * cdist([x], X, distance)[0])[:k]].mean(axis=0)


def _one_feature(rng: Rng) -> Arguments:
    n, c = sizes(rng, 2, least=3)
    return numbers(rng, n), shares(rng, n, c), between(rng, -1, 1)


def _weighted_bayes(x: Array, D: Array, x_new: float, prior: bool = True) -> Array:
    means = np.array([np.average(x, weights=column) for column in D.T])
    spreads = np.sqrt([np.cov(x, aweights=column, ddof=0) for column in D.T])
    return softmax(stats.norm.logpdf(x_new, means, spreads) + prior * np.log(D.sum(axis=0)))


def _noisy_fall(rng: Rng) -> Arguments:
    losses = rng.permutation(12) - np.arange(12) * 0.99 + 12
    return losses.round(2), int(rng.integers(1, 4))


def _kept(losses: Array, patience: int) -> Any:
    best_so_far = [losses[: k + 1].argmin() for k in range(len(losses))]
    out_of_patience = (best for k, best in enumerate(best_so_far) if k - best >= patience)
    return next(out_of_patience, best_so_far[-1])


def _kept_without_reset(losses: Array, patience: int) -> Any:
    failures = np.cumsum(losses > np.minimum.accumulate(losses))
    return losses[failures < patience].argmin()


def _two_sets(rng: Rng) -> Arguments:
    n, M, q = sizes(rng, 3)
    return numbers(rng, n, q), numbers(rng, M, q), between(rng, 0.5, 4)


def _smoothing(rng: Rng) -> Arguments:
    X, X_new, width = _two_sets(rng)
    return X, shares(rng, len(X), 3), X_new, width


def _cut(rng: Rng) -> Arguments:
    n, c = size(rng, least=4), size(rng)
    x = rng.permutation(n) / 2
    return x, shares(rng, n, c), float(rng.integers(n - 1) / 2 + 0.25)


def _cut_gain(x: Array, D: Array, threshold: float) -> float:
    sides = [side for side in (D[x < threshold], D[x >= threshold]) if len(side)]
    return len(D) * D.var(axis=0).sum() - sum(len(side) * side.var(axis=0).sum() for side in sides)


def _two_members(rng: Rng) -> Arguments:
    p1, p2, mean = shares(rng, 3, size(rng))
    return p1, p2, between(rng, 0.1, 1.5), between(rng, 0.1, 1.5), mean


def _pool_of_two(p1: Array, p2: Array, omega1: float, omega2: float, mean: Array | float) -> Array:
    return softmax(np.log(mean) + omega1 * np.log(p1 / mean) + omega2 * np.log(p2 / mean))


def _distinct_losses(rng: Rng) -> Arguments:
    N, K = sizes(rng, 2)
    return (rng.permutation(N * K).reshape(N, K) / 100,)


def _two_figures(rng: Rng) -> Arguments:
    means, spreads = between(rng, 1, 1.5, 2), between(rng, 0.05, 0.4, 2)
    return means[0], spreads[0], size(rng), means[1], spreads[1], size(rng, least=7)


def _standardised_model(rng: Rng) -> Arguments:
    c, q = sizes(rng, 2)
    return numbers(rng, c, q), numbers(rng, c), numbers(rng, q), between(rng, 0.2, 5, q)


def _regression(rng: Rng) -> Arguments:
    _, X, _ = examples(rng, least_rows=3)
    return X, numbers(rng, len(X)), between(rng, 0.2, 3)


def _misses(X: Array, y: Array, alpha: float, left_out: bool = True) -> Array:
    hat = X @ np.linalg.solve(X.T @ X + alpha * np.eye(X.shape[1]), X.T)
    return (y - hat @ y) / (1 - left_out * hat.diagonal())


def _block(rng: Rng) -> Arguments:
    shape = sizes(rng, 2)
    return numbers(rng, *shape), numbers(rng, *shape), between(rng, 0.05, 1)


def _predicted_and_true(rng: Rng) -> Arguments:
    n, c = size(rng), size(rng, least=3)
    return shares(rng, n, c), shares(rng, n, c)


def _cumulative(P: Array, D: Array) -> tuple[Array, Array]:
    upper = np.triu(np.ones((P.shape[1],) * 2))
    surplus = (P - D) @ upper
    return np.sum(surplus**2, axis=1), 2 * surplus @ upper.T


SHIFTED = "That would fit the same model, by exercise 1. But treat the degrees as free here."

EXERCISES = {
    # Chapter 11
    "nearest_mean": Exercise(
        _query,
        lambda X, D, x, k: knn_predict(X, D, x[None], k)[0],
        traps={
            "That is the Manhattan distance.": partial(_nearest, distance="cityblock"),
            "You took the farthest rows.": partial(_nearest, distance="euclidean", order=-1),
        },
    ),
    "weighted_bayes": Exercise(
        _one_feature,
        _weighted_bayes,
        traps={"Bayes' rule also needs each label's total.": partial(_weighted_bayes, prior=False)},
    ),
    "kept_iterate": Exercise(
        _noisy_fall,
        _kept,
        traps={
            "A new best should start the count of failures again.": _kept_without_reset,
            "You never stop early.": lambda losses, patience: losses.argmin(),
        },
        edges={
            "An equal loss is no improvement.": (np.array([3.0, 2.0, 2.0, 2.0, 1.0]), 2),
            "The start counts too.": (np.array([3.0]), 1),
        },
    ),
    # Chapter 12
    "laplacian": Exercise(
        _two_sets,
        lambda X, landmarks, width: np.exp(-cdist(X, landmarks, "cityblock") / width),
        traps={
            "That is the Euclidean distance.": lambda X, U, width: np.exp(-cdist(X, U) / width),
            "The width has no effect.": lambda X, U, width: np.exp(-cdist(X, U, "cityblock")),
        },
    ),
    "kernel_average": Exercise(
        _smoothing,
        lambda X, D, X_new, width: softmax(-cdist(X_new, X, "cityblock") / width, axis=1) @ D,
        traps={
            "The weights of an average must sum to 1.": lambda X, D, new, width: (
                np.exp(-cdist(new, X, "cityblock") / width) @ D
            )
        },
    ),
    "cut_gain": Exercise(
        _cut,
        _cut_gain,
        traps={
            "Sum the squared errors over the rows; do not average them.": lambda x, D, threshold: (
                _cut_gain(x, D, threshold) / len(x)
            ),
            "The gain is the error before, less the error after.": lambda x, D, threshold: (
                -_cut_gain(x, D, threshold)
            ),
        },
        edges={
            "A cut with an empty side gains nothing.": (np.array([1.0, 2.0]), np.eye(2), 0.0),
            "Either side can be the empty one.": (np.array([1.0, 2.0]), np.eye(2), 3.0),
            "A row at the threshold is not below it.": (np.array([1.0, 2.0]), np.eye(2), 2.0),
        },
    ),
    "pool_of_two": Exercise(
        _two_members,
        _pool_of_two,
        traps={
            "Raise each member's ratio to the mean to its power, and multiply by the mean.": (
                lambda p1, p2, omega1, omega2, mean: _pool_of_two(p1, p2, omega1, omega2, 1.0)
            ),
            "The degrees must sum to 1.": lambda p1, p2, omega1, omega2, mean: (
                mean ** (1 - omega1 - omega2) * p1**omega1 * p2**omega2
            ),
        },
    ),
    # Chapter 13
    "mean_ranks": Exercise(
        _distinct_losses,
        lambda table: stats.rankdata(table, axis=1).mean(axis=0),
        traps={
            "argsort gives the order, not the ranks.": lambda t: (t.argsort(axis=1) + 1).mean(0),
            "The best rank is 1, not 0.": lambda t: t.argsort(axis=1).argsort(axis=1).mean(0),
        },
        edges={"Two methods tie here.": (np.array([[0.3, 0.1, 0.1]]),)},
    ),
    "corrected_t": Exercise(
        lambda rng: (numbers(rng, size(rng, least=3)), between(rng, 0.1, 0.6)),
        lambda differences, overlap: corrected_t_test(differences, overlap)[0],
        traps={
            "That is the uncorrected t.": lambda d, _: stats.ttest_1samp(d, 0)[0],
            "The overlap is not always a quarter.": lambda d, _: corrected_t_test(d, 0.25)[0],
            "The variance should divide by k - 1.": lambda d, overlap: (
                d.mean() / np.sqrt((1 / len(d) + overlap) * d.var())
            ),
        },
        edges={
            "A method does not differ from itself.": (np.zeros(5), 0.25),
            "A gain with no spread at all has an infinite t.": (np.full(4, 0.5), 0.25),
            "Only one of these splits is a tie.": (np.array([0.0, 0.1, 0.3]), 0.25),
        },
    ),
    "optimism": Exercise(
        lambda rng: tuple(rng.permutation(24).reshape(2, -1)[:, : size(rng)] / 100),
        lambda picked_on, fresh: (fresh - picked_on)[np.argsort(picked_on)[0]],
        traps={
            "The choice must not look at the fresh rows.": lambda picked_on, fresh: (
                fresh.min() - picked_on.min()
            ),
            "Compare the chosen setting's two losses with each other.": lambda picked_on, fresh: (
                fresh[picked_on.argmin()] - fresh.min()
            ),
        },
    ),
    # Chapter 14
    "agrees": Exercise(
        _two_figures,
        lambda a, s1, k1, b, s2, k2: abs(a - b) <= chance_gap(s1, k1, s2, k2),
        traps={
            "A gap counts in either direction.": lambda a, s1, k1, b, s2, k2: (
                a - b <= chance_gap(s1, k1, s2, k2)
            ),
            "A mean over k splits varies less than one split.": lambda a, s1, k1, b, s2, k2: (
                abs(a - b) <= chance_gap(s1, 1, s2, 1)
            ),
        },
        edges={"Equal figures agree, even with no spread.": (0.5, 0.0, 10, 0.5, 0.0, 10)},
        n_cases=200,
    ),
    "gap_closed": Exercise(
        lambda rng: tuple((1 + rng.permutation(30)[:3]) / 100),
        lambda ours, rerun, published: 1 - abs((rerun - published) / (ours - published)),
        traps={
            "A rerun that overshoots opens a gap on the other side.": lambda ours, rerun, goal: (
                (rerun - ours) / (goal - ours)
            )
        },
    ),
    # Optional chapters
    "in_own_units": Exercise(
        _standardised_model,
        lambda theta, b, mean, scale: (theta / scale, b - theta @ (mean / scale)),
        traps={"Centring moves the intercept too.": lambda theta, b, _, scale: (theta / scale, b)},
        parts=("matrix of weights", "intercept"),
    ),
    "left_out_misses": Exercise(
        _regression,
        _misses,
        traps={"Your fits have seen the row that they miss.": partial(_misses, left_out=False)},
    ),
    "chi2_loss": Exercise(
        _predicted_and_true,
        lambda P, D: (squared_chi2(D, P, per_row=True), 1 - (2 * D / (P + D)) ** 2),
        traps={
            "The denominator depends on P too.": lambda P, D: (
                squared_chi2(D, P, per_row=True),
                2 * (P - D) / (P + D),
            ),
            SHIFTED: lambda P, D: (squared_chi2(D, P, per_row=True), -((2 * D / (P + D)) ** 2)),
        },
        parts=("loss of each row", "derivative"),
    ),
    "cumulative_loss": Exercise(
        _predicted_and_true,
        _cumulative,
        traps={
            "A degree is part of every later sum, not only of its own.": lambda P, D: (
                _cumulative(P, D)[0],
                2 * np.cumsum(P - D, axis=1),
            )
        },
        parts=("loss of each row", "derivative"),
    ),
    "fixed_step": Exercise(
        _block,
        lambda block, g, distance: block - distance * g / (np.linalg.norm(g) or 1),
        traps={
            "The whole block shares one step, not each row.": lambda block, g, distance: (
                block - distance * g / np.linalg.norm(g, axis=1, keepdims=True)
            )
        },
        edges={"With no gradient, stay where you are.": (np.ones((1, 2)), np.zeros((1, 2)), 0.05)},
    ),
}
