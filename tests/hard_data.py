"""Ordinary data on which unguarded LDL methods fail. Each case gives (X, D, has_signal)."""

import numpy as np
from scipy.special import softmax


def draw(rng, n=300, q=6, c=4, strength=1.0, concentration=30.0, bias=0.0):
    X = rng.normal(size=(n, q))
    P = softmax(strength * X @ rng.normal(size=(q, c)) / np.sqrt(q) + bias, axis=1)
    return X, np.array([rng.dirichlet(concentration * p + 1e-3) for p in P])


def one_hot(rng, D):
    return rng.multinomial(1, D).astype(float)


def with_features(change):
    def case(rng):
        X, D = draw(rng)
        return change(X), D, True

    return case


def wide_signal(rng):
    X, D = draw(rng, n=80, q=3)
    return X @ rng.normal(size=(3, 200)) + rng.normal(size=(80, 200)), D, True


def wide_one_hot(rng):
    X, D = draw(rng, n=100, q=3, strength=3)
    return X @ rng.normal(size=(3, 200)) + rng.normal(size=(100, 200)), one_hot(rng, D), True


def one_hot_labels(strength, **sizes):
    def case(rng):
        X, D = draw(rng, strength=strength, **sizes)
        return X, one_hot(rng, D), strength > 1

    return case


def separable(rng):
    X = rng.normal(size=(200, 4))
    return X, np.eye(4)[X.argmax(axis=1)], True


def absent_label(rng):
    X, D = draw(rng)
    return X, np.insert(D, 1, 0, axis=1), True


def three_distinct_rows(rng):
    X, D = draw(rng, n=3, strength=2)
    return np.tile(X, (30, 1)), np.tile(D, (30, 1)), True


def heavy_tailed_noise(rng):
    return rng.lognormal(sigma=1.5, size=(150, 20)), draw(rng, n=150)[1], False


CASES = {
    "plain": with_features(lambda X: X),
    "times 1e6": with_features(lambda X: X * 1e6),
    "times 1e-6": with_features(lambda X: X * 1e-6),
    "mixed units": with_features(lambda X: X * np.logspace(-6, 6, 6)),
    "far from zero": with_features(lambda X: X + 1e7),
    "constant and duplicated": with_features(lambda X: np.c_[X, X, 0 * X, 0 * X + 0.1]),
    "skewed features": with_features(np.exp),
    "one feature": lambda rng: (*draw(rng, q=1, strength=2), True),
    "all constant": lambda rng: (np.full((50, 3), 0.7), draw(rng, n=50)[1], False),
    "wide signal": wide_signal,
    "wide one-hot": wide_one_hot,
    "wide weak signal": lambda rng: (*draw(rng, n=60, q=200), False),
    "wide noise": lambda rng: (*draw(rng, 60, 200, strength=0, bias=np.arange(4)), False),
    "very wide noise": lambda rng: (*draw(rng, 50, 800, strength=0, concentration=2), False),
    "noise": lambda rng: (*draw(rng, n=200, q=20, strength=0), False),
    "heavy-tailed noise": heavy_tailed_noise,
    "peaked": lambda rng: (*draw(rng, strength=2.5, concentration=0.5), True),
    "peaked noise": lambda rng: (*draw(rng, strength=0, concentration=0.3), False),
    "many labels": lambda rng: (*draw(rng, c=25, strength=2, concentration=5), True),
    "68 labels": lambda rng: (*draw(rng, n=200, c=68, concentration=200), True),
    "nearly uniform": lambda rng: (*draw(rng, c=12, strength=0.05, concentration=1e4), True),
    "one-hot": one_hot_labels(3),
    "one-hot noise": one_hot_labels(0),
    "wide one-hot noise": one_hot_labels(0, n=80, q=200),
    "separable": separable,
    "absent label": absent_label,
    "three distinct rows": three_distinct_rows,
}
