"""Small data sets with real signal, built in so that the course needs no download."""

import numpy as np
from scipy.special import expit, softmax
from sklearn.utils import Bunch

from ldl_lit.datasets.bunch import bundle
from ldl_lit.distributions import gaussian_labels
from ldl_lit.validation import Array, Seed, make_rng


def load_four_images() -> Bunch:
    """The worked example of COS-LDL's Table 2 (Zhang et al., IEEE Access 8, 2020).

    Returns
    -------
    Bunch
        `data` of shape (4, 5) and `target` of shape (4, 4), with their names.
    """
    X = [[38, 35, 0, 12, 15], [12, 20, 50, 11, 7], [11, 10, 5, 19, 55], [20, 1, 7, 70, 2]]
    D = [[16, 55, 10, 19], [14, 20, 10, 56], [85, 5, 3, 7], [10, 5, 76, 9]]
    names = ["sky", "water", "house", "sand", "tree"], ["forest", "sea", "desert", "city"]
    return bundle("four images", np.array(X) / 100, np.array(D) / 100, *names)


def _geng(name: str, X: Array, **extras: object) -> Bunch:
    T = X + 0.5 * X**2 + 0.2 * X**3 + 1
    first = (T @ [4, 2, 1]) ** 2
    second = (T @ [1, 2, 4] + 0.01 * first) ** 2
    third = (T @ [1, 4, 2] + 0.01 * second) ** 2
    psi = np.column_stack([first, second, third])
    return bundle(name, X, psi / psi.sum(axis=1, keepdims=True), (), (), **extras)


def make_geng(n: int = 500, random_state: Seed = 0) -> Bunch:
    """Geng's artificial data (IEEE TKDE, 2016): three features, three labels and no noise.

    Parameters
    ----------
    n : int, default=500
    random_state : int, Generator, RandomState or None, default=0

    Returns
    -------
    Bunch
        `data` of shape (n, 3) and `target` of shape (n, 3), with their names.
    """
    return _geng("Geng", make_rng(random_state).uniform(-1, 1, (n, 3)))


def geng_surface(side: int = 60) -> Bunch:
    """Geng's labels on a `side` x `side` grid over the surface ``x3 = sin(pi (x1 + x2))``.

    Parameters
    ----------
    side : int, default=60

    Returns
    -------
    Bunch
        `data` of shape (side^2, 3) and `target` of shape (side^2, 3), with their names.
    """
    x1, x2 = (axis.ravel() for axis in np.meshgrid(*[np.linspace(-1, 1, side)] * 2))
    return _geng("Geng's surface", np.column_stack([x1, x2, np.sin(np.pi * (x1 + x2))]), side=side)


def make_digit_blends(n: int = 1000, random_state: Seed = 0) -> Bunch:
    """Three of scikit-learn's digit images, mixed; the labels are the mixing weights.

    The images are those of E. Alpaydin and C. Kaynak's UCI handwritten digits.

    Parameters
    ----------
    n : int, default=1000
    random_state : int, Generator, RandomState or None, default=0

    Returns
    -------
    Bunch
        `data` of shape (n, 64) and `target` of shape (n, 10), with their names.
    """
    from sklearn.datasets import load_digits

    rng, digits = make_rng(random_state), load_digits()
    picks, shares = rng.integers(len(digits.data), size=(n, 3)), rng.dirichlet([1, 1, 1], n)
    X = np.einsum("ik,ikp->ip", shares, digits.data[picks] / 16)
    D = np.einsum("ik,ikj->ij", shares, np.eye(10)[digits.target[picks]])
    return bundle("digit blends", X, D, target_names=list("0123456789"))


def _voted(rng: np.random.Generator, scores: Array, votes: int) -> Array:
    return rng.multinomial(votes, softmax(scores, axis=1)) / votes


def make_maxent(
    n: int = 200, q: int = 5, c: int = 4, *, votes: int = 30, random_state: Seed = 0
) -> Bunch:
    """Shares of `votes` votes drawn from a maximum-entropy model, whose `theta` is included.

    Parameters
    ----------
    n, q, c : int
        Numbers of rows, features and labels.
    votes : int, default=30
        Votes drawn for each row.
    random_state : int, Generator, RandomState or None, default=0

    Returns
    -------
    Bunch
        `data` of shape (n, q) and `target` of shape (n, c), with their names, and `theta` (c, q).
    """
    rng = make_rng(random_state)
    X, theta = rng.normal(size=(n, q)), rng.normal(size=(c, q)) / np.sqrt(q)
    return bundle("planted", X, _voted(rng, X @ theta.T, votes), theta=theta)


def make_global_correlation(
    n: int = 100, q: int = 20, *, votes: int = 20, random_state: Seed = 0
) -> Bunch:
    """Eight labels in two opposed families of four, whose rows of `theta` nearly coincide.

    Parameters
    ----------
    n, q : int
        Numbers of rows and features.
    votes : int, default=20
        Votes drawn for each row.
    random_state : int, Generator, RandomState or None, default=0

    Returns
    -------
    Bunch
        `data` of shape (n, q) and `target` of shape (n, 8), with their names, and `theta` (8, q).
    """
    rng = make_rng(random_state)
    X, family = rng.normal(size=(n, q)), np.repeat([1.0, -1.0], 4)
    theta = (0.6 * np.outer(family, rng.normal(size=q)) + 0.05 * rng.normal(size=(8, q))) / q**0.5
    return bundle("global correlation", X, _voted(rng, X @ theta.T, votes), theta=theta)


def make_local_correlation(
    n: int = 300, q: int = 4, c: int = 3, *, votes: int = 100, random_state: Seed = 0
) -> Bunch:
    """Three groups of rows, each favouring its own labels on top of a weak shared trend.

    A row's `group` is the band of the first feature that it falls in: low, middle or high.

    Parameters
    ----------
    n, q, c : int
        Numbers of rows, features and labels.
    votes : int, default=100
        Votes drawn for each row.
    random_state : int, Generator, RandomState or None, default=0

    Returns
    -------
    Bunch
        `data` of shape (n, q) and `target` of shape (n, c), with their names, and `group` (n,).
    """
    rng = make_rng(random_state)
    X, theta = rng.normal(size=(n, q)), 0.3 * rng.normal(size=(c, q)) / np.sqrt(q)
    group = np.digitize(X[:, 0], [-0.43, 0.43])
    favoured = np.arange(c) % 3 == group[:, None]
    D = _voted(rng, X @ theta.T + 1.5 * favoured, votes)
    return bundle("local correlation", X, D, group=group)


def make_ages(n: int = 300, q: int = 20, *, sigma: float = 3.0, random_state: Seed = 0) -> Bunch:
    """People aged 5 to 75, with noisy signs of age, and a Gaussian over the labels 1 to 80.

    Each person looks about 10% older or younger than they are. Each feature is a sign that sets in
    gradually around an apparent age of its own, plus noise.

    Parameters
    ----------
    n, q : int
        Numbers of rows and features.
    sigma : float, default=3.0
        Standard deviation of the Gaussian around the true age, in years.
    random_state : int, Generator, RandomState or None, default=0

    Returns
    -------
    Bunch
        `data` of shape (n, q) and `target` of shape (n, 80), with their names, the true `age` (n,)
        and the labels' `grid` (80,).
    """
    rng, grid = make_rng(random_state), np.arange(1, 81)
    onsets, age = rng.uniform(10, 70, q), 5 + 70 * rng.beta(1.5, 2, n)
    apparent = age * rng.lognormal(0, 0.1, n)
    X = expit((apparent[:, None] - onsets) / 10) + 0.3 * rng.normal(size=(n, q))
    D = gaussian_labels(age, grid, sigma)
    return bundle("ages", X, D, target_names=list(map(str, grid)), age=age, grid=grid)
