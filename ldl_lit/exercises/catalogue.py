"""The coding exercises, two to a chapter, by the name of the function that the reader writes."""

from typing import Any

import numpy as np
from scipy import special, stats
from scipy.spatial.distance import cdist

from ldl_lit.cos_ldl import cos_ldl_penalty
from ldl_lit.exercises.judging import Exercise
from ldl_lit.objective import kl_loss

D = np.array([[0.5, 0.3, 0.2], [0.1, 0.2, 0.7]])
P = np.array([[0.4, 0.4, 0.2], [0.3, 0.3, 0.4]])
X = np.array([[1.0, 2.0], [-1.0, 0.5]])
THETA = np.array([[1.0, 0.0], [-1.0, 2.0], [0.0, 0.5]])
POINTS = np.array([[0.0, 0.0], [1.0, 0.5], [3.0, 1.0], [-2.0, 4.0]])
CODES = np.array([[1.0, 0.1], [0.4, 2.0], [0.2, 0.3], [1.5, 0.5]])


def _armijo_reference(x: float, step: float) -> float:
    """For f = x^2 the condition can be solved: it holds for steps up to 1 - c1."""
    return step / 2 ** max(0, int(np.ceil(np.log2(step / (1 - 1e-4)))))


def _eq7(theta: Any, X: Any, D: Any, lambda1: float, lambda2: float) -> float:
    return kl_loss(theta, X, D)[0] + cos_ldl_penalty(theta, lambda1, lambda2)[0]


EXERCISES = {
    # Chapter 01
    "smoothed": Exercise(
        [(np.array([[3.0, 1, 0], [0, 0, 8]]), 1.0), (np.array([[2.0, 0], [1, 1]]), 0.5)],
        lambda v, extra: (v + extra) / (v + extra).sum(axis=1, keepdims=True),
        "Add the extra votes first, then divide each row by its own new total.",
        {
            "Your columns sum to 1, but each row should.": lambda v, e: (v + e) / (v + e).sum(0),
            "You divided by the totals from before the extra votes.": lambda v, e: (
                (v + e) / v.sum(axis=1, keepdims=True)
            ),
        },
    ),
    "on_simplex": Exercise(
        [
            (np.array(d),)
            for d in ([0.5, 0.5], [0.7, 0.2, 0.1], [1.2, -0.2], [0.5, 0.499], [0.7, 0.7], [0, 1.0])
        ],
        lambda d: d.min() >= 0 and abs(d.sum() - 1) < 1e-9,
        "Two things must hold: no entry below 0, and a sum within 1e-9 of 1.",
        {
            "In floating point, 0.7 + 0.2 + 0.1 is not 1. Allow a tolerance.": lambda d: (
                (d.sum() == 1) & (d.min() >= 0)
            )
        },
    ),
    # Chapter 02
    "hellinger": Exercise(
        [(D, P)],
        lambda D, P: np.linalg.norm(D**0.5 - P**0.5, axis=1) / 2**0.5,
        "Take the fidelity of each row, subtract it from 1, then take the root.",
        {"That is its square: take the root.": lambda D, P: 1 - np.sqrt(D * P).sum(axis=1)},
    ),
    "row_kl": Exercise(
        [(D[0], P[0]), (np.array([0.5, 0.5, 0]), P[0]), (np.array([1.0, 0]), np.array([1.0, 0]))],
        lambda d, p: special.rel_entr(d, p).sum(),
        "0 times ln 0 is NaN in floating point. Leave out the labels where d is 0.",
        {"You swapped d and p.": lambda d, p: special.rel_entr(p, d).sum()},
    ),
    # Chapter 03
    "scores_of": Exercise(
        [(D[0],), (D[1],)],
        lambda p: np.log(p / stats.gmean(p)),
        "Take logarithms, then use the shift that changes nothing.",
        {"Those scores give p, but they do not sum to 0.": np.log},
    ),
    "log_softmax": Exercise(
        [(np.array(s),) for s in ([1.0, 2, 3], [1000.0, 1001], [0.0, -2000])],
        special.log_softmax,
        "Subtract the largest score, and never take the logarithm of a single exponential.",
        {
            "The floor in softmax has cut a score off.": lambda s: np.maximum(
                special.log_softmax(s), np.log(1e-304)
            )
        },
    ),
    # Chapter 04
    "intercept_gradient": Exercise(
        [(THETA, np.array([0.5, -1.0, 0.0]), X, D)],
        lambda t, b, X, D: (special.softmax(X @ t.T + b, axis=1) - D).sum(axis=0),
        "The intercept is the weight of a feature that is always 1. Add up P - D over the rows.",
        {
            "b is missing from your scores.": lambda t, b, X, D: (
                special.softmax(X @ t.T, 1) - D
            ).sum(0),
            "L is a sum over the rows, not a mean.": lambda t, b, X, D: (
                special.softmax(X @ t.T + b, 1) - D
            ).mean(0),
        },
    ),
    "derivative": Exercise(
        [(np.square, 3.0), (np.square, 1e12), (np.sin, 0.0)],
        lambda f, x: f(x + 1e-20j).imag / 1e-20,
        "Let the step grow with |x|, but keep it away from 0 when x is 0.",
        {
            "At this x, adding 1e-6 changes nothing.": lambda f, x: (
                (f(x + 1e-6) - f(x - 1e-6)) / 2e-6
            )
        },
    ),
    # Chapter 05
    "armijo_on_parabola": Exercise(
        [(1.0, 3.0), (-2.0, 4.0), (1.0, 0.25), (1.0, 0.99999)],
        _armijo_reference,
        "Halve while f(x - step g) is above f(x) - 1e-4 step g^2. A mere decrease is not enough.",
    ),
    "newton_direction": Exercise(
        [(np.diag([2.0, 4]), np.ones(2)), (np.array([[1.0, -1], [-1, 1]]), np.array([1.0, -1]))],
        lambda H, g: -np.linalg.pinv(H) @ g,
        "H is singular along the shift. Ask for the shortest least-squares solution.",
        {"That direction points uphill.": lambda H, g: np.linalg.pinv(H) @ g},
    ),
    # Chapter 06
    "negative_pairs": Exercise(
        [(THETA,), (THETA - [2, 1],), (THETA + 5,)],
        lambda t: (t @ t.T < 0).sum() / 2,
        "A cosine has the sign of the inner product, and 0 is not negative.",
        {"You counted (j, k) and (k, j) separately.": lambda t: (t @ t.T < 0).sum()},
    ),
    "distance_gradient": Exercise(
        [(POINTS[2], POINTS[1]), (POINTS[1], POINTS[1])],
        lambda a, b: (a - b) / (np.linalg.norm(a - b) or 1),
        "Where a equals b the formula is 0/0. Return zeros there.",
        {"That is the gradient of the squared distance.": lambda a, b: 2 * (a - b)},
    ),
    # Chapter 07
    "eq7": Exercise(
        [(THETA, X, D, 0.3, 0.05), (THETA - [2, 1], X, P, 0.1, 0.7), (THETA + 3, X, D, 2.0, 0.0)],
        _eq7,
        "Add the summed KL, lambda1 times the signed distances, and lambda2 times the squares.",
        {
            "Each pair counts twice, as (j, k) and (k, j).": lambda t, X, D, a, b: _eq7(
                t, X, D, a / 2, b
            ),
            "In Eq. 7, lambda2 is the weight of the ridge.": lambda t, X, D, a, b: _eq7(
                t, X, D, b, a
            ),
        },
    ),
    "row_distances": Exercise(
        [(THETA,), (THETA + 1e9,)],
        lambda t: cdist(t, t),
        "Squares of 1e9 have no digits left for the differences. Centre the rows first.",
    ),
    # Chapter 08
    "locality": Exercise(
        [(P, CODES[:2], D)],
        lambda P, C, centres: (C * cdist(P, centres, "sqeuclidean")).sum(),
        "Weight the squared distance from row i to centre t by C[i, t], and add them all.",
        {"Eq. 8 squares the distances.": lambda P, C, centres: (C * cdist(P, centres)).sum()},
    ),
    "centres_of": Exercise(
        [(D, np.array([1, 0]), 2), (D, np.array([0, 2]), 3)],
        lambda D, g, m: [(D[g == t] if t in g else D).mean(axis=0) for t in range(m)],
        "The mean of no rows is 0/0. Give an empty cluster the mean of all rows.",
    ),
    # Chapter 09
    "central_point": Exercise(
        [(np.array([1.0, 4]), 0.01), (np.array([0.5]), 2.0)],
        lambda a, mu: np.sqrt(mu / a),
        "Set the derivative a - mu / C^2 to 0.",
        {"That solves a - mu / C = 0, the misprinted gradient.": lambda a, mu: mu / a},
    ),
    "room": Exercise(
        [(np.array([1.0, 2]), np.array(move)) for move in ([-2.0, -1], [3.0, -4], [0.0, 1])],
        lambda C, move: np.min(-C[move < 0] / move[move < 0], initial=np.inf),
        "Only entries that fall can reach 0. If none does, the room is infinite.",
    ),
    # Chapter 10
    "folded": Exercise(
        [(THETA, P.T, X)],
        lambda theta, w, R: theta + w @ R,
        "Put the code R x into theta x + w code, and take x out as a factor.",
        {"R is m x q already: do not transpose it.": lambda theta, w, R: theta + w @ R.T},
    ),
    "regress": Exercise(
        [(POINTS, CODES), (POINTS[:, [0, 0, 1]], CODES)],
        lambda X, C: (np.linalg.pinv(X) @ C).T,
        "With a duplicated column X'X has no inverse. Take the shortest least-squares solution.",
    ),
    # Chapter 11
    "nearest_mean": Exercise(
        [(POINTS, np.vstack([D, P]), np.array([2.0, 1]), k) for k in (1, 3)],
        lambda X, D, x, k: D[cdist([x], X)[0].argsort()[:k]].mean(axis=0),
        "Sort the rows by their distance from x, and average the first k rows of D.",
        {
            "You took the farthest rows.": lambda X, D, x, k: D[
                cdist([x], X)[0].argsort()[-k:]
            ].mean(0)
        },
    ),
    "posterior": Exercise(
        [(0.3, np.array([0.0, 1])), (100.0, np.array([0.0, 0.01]))],
        lambda x, means: special.softmax(stats.norm.logpdf(x, means)),
        "Far from the means every density underflows to 0. Work with logarithms and softmax.",
    ),
    # Chapter 12
    "laplacian": Exercise(
        [(POINTS, X, 2.0)],
        lambda A, B, width: np.exp(-cdist(A, B, "cityblock") / width),
        "Add the absolute differences over the features, divide by the width, and exponentiate.",
        {
            "That is the Euclidean distance, not the Manhattan.": lambda A, B, s: np.exp(
                -cdist(A, B) / s
            )
        },
    ),
    "approximate": Exercise(
        [(CODES, np.array([[1, 0.5], [0.5, 1]])), (CODES[:, [0, 0]], np.ones((2, 2)))],
        lambda K, among: K @ np.linalg.pinv(among) @ K.T,
        "Two equal landmarks make their kernel matrix singular. Use a pseudo-inverse.",
    ),
    # Chapter 13
    "mean_ranks": Exercise(
        [(np.array([[0.3, 0.1, 0.2], [0.5, 0.4, 0.6]]),), (np.array([[0.3, 0.1, 0.1]]),)],
        lambda table: stats.rankdata(table, axis=1).mean(axis=0),
        "Rank within each row from 1, let ties share their average rank, then average the rows.",
        {"argsort gives the order, not the ranks.": lambda t: (t.argsort(axis=1) + 1).mean(axis=0)},
    ),
    "corrected_t": Exercise(
        [(np.array([0.2, 0.1, 0.4, 0.1]), 0.25), (np.zeros(5), 0.25)],
        lambda d, ratio: stats.ttest_1samp(d, 0)[0] / (1 + len(d) * ratio) ** 0.5 if d.any() else 0,
        "Use the variance with ddof=1. Identical methods give 0/0, which should count as t = 0.",
        {"That is the uncorrected t.": lambda d, _: stats.ttest_1samp(d, 0)[0] if d.any() else 0},
    ),
}
