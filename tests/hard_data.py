"""Ordinary data on which unguarded LDL methods fail. Each case gives (X, D, has_signal)."""

import numpy as np
from scipy.special import softmax
from sklearn.feature_extraction.text import TfidfTransformer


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


def words_and_categories(rng, n=400, words=0.3, categories=0.6):
    frequencies = 1 / np.arange(1, 401)
    counts = rng.multinomial(rng.poisson(20, n) + 2, frequencies / frequencies.sum())
    levels = np.hstack([np.eye(k)[rng.integers(k, size=n)] for k in (5, 12)])
    said = (counts[:, 20:60] > 0) @ rng.normal(size=(40, 4))
    known = levels @ rng.normal(size=(17, 4))
    P = softmax(words * said / said.std() + categories * known / known.std(), axis=1)
    X = np.hstack([TfidfTransformer().fit_transform(counts).toarray(), levels])
    return X, rng.multinomial(40, P) / 40, True


def single_votes(k, n=400, strength=2.0):
    def case(rng):
        X = np.eye(k)[rng.integers(k, size=n)]
        return X, one_hot(rng, softmax(X @ rng.normal(0, strength, (k, 4)), axis=1)), True

    return case


def votes_on_few_items(rng):
    X, D = draw(rng, n=15, q=10, strength=2)
    return X.repeat(30, axis=0), one_hot(rng, D.repeat(30, axis=0)), True


def labels_by_category(rng):
    rows = rng.integers(40, size=400)
    return np.eye(40)[rows], draw(rng, n=40)[1][rows], True


def subjects(rng, n_subjects=30, strength=0.3):
    """X, D and the groups: eight similar rows for each subject, who has a taste of their own."""
    groups = np.arange(n_subjects).repeat(8)
    X = rng.normal(size=(n_subjects, 40))[groups] + 0.3 * rng.normal(size=(len(groups), 40))
    taste = rng.normal(0, 0.7, (n_subjects, 4))[groups]
    P = softmax(strength * X[:, :4] + taste, axis=1)
    return X, rng.multinomial(50, P) / 50, groups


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
    "imbalanced": lambda rng: (*draw(rng, c=5, bias=np.array([4, 1, 0, -1, -2])), True),
    "words and categories": words_and_categories,
    "single votes, 4 categories": single_votes(4),
    "single votes, 25 categories": single_votes(25, n=600),
    "single votes on few items": votes_on_few_items,
    "labels by category": labels_by_category,
}


def repeated(times):
    return lambda rng, X, D: (X.repeat(times, axis=0), D.repeat(times, axis=0), None)


def bootstrap(rng, X, D):
    rows = rng.integers(len(X), size=2 * len(X))
    return X[rows], D[rows], None


def wild(change):
    def mishap(rng, X, D):
        X = X.copy()
        X[7] = change(X[7])
        return X, D, None

    return mishap


#: What happens to training rows, and not to the rows that a model is used on: X, D and weights.
MISHAPS = {
    "each row twice": repeated(2),
    "each row five times": repeated(5),
    "bootstrap": bootstrap,
    "a row times 255": wild(lambda x: 255 * x),
    "a row times 10": wild(lambda x: 10 * x),
    "a row shifted": wild(lambda x: x + 1000),
    "a code of -9999": wild(lambda x: np.r_[-9999, x[1:]]),
    "tiny weights": lambda rng, X, D: (X, D, np.full(len(X), 1e-6)),
    "huge weights": lambda rng, X, D: (X, D, np.full(len(X), 1e9)),
}
