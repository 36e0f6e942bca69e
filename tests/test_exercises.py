import re

import numpy as np
import pytest
from scipy.special import softmax

from ldl_lit.exercises import EXERCISES, check, judge
from tests.course import CHAPTERS, sources
from tests.paper_sums import eq7

SOLUTIONS = {
    re.search(r"def (\w+)", code)[1]: code
    for path in CHAPTERS
    for text in sources(path, "markdown")
    for code in re.findall(r"<details>.*?```python\n(.*?)```", text, re.S)
}


def squared_distances(t):
    return (t**2).sum(1) + (t**2).sum(1)[:, None] - 2 * t @ t.T


def densities(x, means):
    return np.exp(-((x - means) ** 2) / 2)


# A plausible wrong answer to each exercise, and words that its verdict must contain.
WRONG = {
    "smoothed": (lambda v, e: (v + e) / (v + e).sum(axis=0), "columns sum to 1"),
    "on_simplex": (lambda d: sum(d) == 1 and min(d) >= 0, "tolerance"),
    "hellinger": (lambda D, P: np.sqrt(1 - np.sqrt(D * P).sum(axis=1)).mean(), "shape"),
    "row_kl": (lambda d, p: (d * np.log(d / p)).sum(), "NaN"),
    "scores_of": (lambda p: np.log(p), "do not sum to 0"),
    "log_softmax": (lambda s: np.log(softmax(s)), "infinity"),
    "intercept_gradient": (lambda t, b, X, D: (softmax(X @ t.T + b, 1) - D).mean(0), "not a mean"),
    "derivative": (lambda f, x: (f(x + 1e-6) - f(x - 1e-6)) / 2e-6, "changes nothing"),
    "armijo_on_parabola": (
        lambda x, a: next(s for s in a / 2.0 ** np.arange(9) if s < 1),
        "mere decrease",
    ),
    "newton_direction": (lambda H, g: -np.linalg.solve(H, g), "singular"),
    "negative_pairs": (lambda t: (t @ t.T < 0).sum(), "separately"),
    "distance_gradient": (lambda a, b: (a - b) / np.linalg.norm(a - b), "0/0"),
    "eq7": (lambda t, X, D, a, b: eq7(t, X, D, a / 2, b), "counts twice"),
    "row_distances": (lambda t: np.sqrt(np.maximum(squared_distances(t), 0)), "Centre the rows"),
    "locality": (lambda P, C, z: (C * np.linalg.norm(P[:, None] - z, axis=2)).sum(), "squares"),
    "centres_of": (lambda D, g, m: [D[g == t].sum(0) / (g == t).sum() for t in range(m)], "empty"),
    "central_point": (lambda a, mu: mu / a, "misprinted"),
    "room": (lambda C, move: (-C / move).min(), "entries that fall"),
    "folded": (lambda theta, w, R: theta + w @ R.T, "transpose"),
    "regress": (lambda X, C: np.linalg.solve(X.T @ X, X.T @ C).T, "no inverse"),
    "nearest_mean": (lambda X, D, x, k: D[np.argsort(X @ x)[:k]].mean(0), "distance from x"),
    "posterior": (lambda x, m: densities(x, m) / densities(x, m).sum(), "underflows"),
    "laplacian": (lambda A, B, s: np.exp(-np.linalg.norm(A[:, None] - B, axis=2) / s), "Euclidean"),
    "approximate": (lambda K, among: K @ np.linalg.inv(among) @ K.T, "pseudo-inverse"),
    "mean_ranks": (lambda t: (t.argsort(1).argsort(1) + 1).mean(0), "ties"),
    "corrected_t": (lambda d, _: d.mean() / d.std(ddof=1) * len(d) ** 0.5, "uncorrected"),
}


def defined(code, name):
    exec(code, namespace := {"np": np, "check": check})
    return namespace[name]


@pytest.mark.parametrize("name", EXERCISES)
def test_the_worked_solution_passes(name):
    assert judge(defined(SOLUTIONS[name], name)) == (True, "Correct.")


@pytest.mark.parametrize("name", EXERCISES)
def test_a_plausible_wrong_answer_is_explained(name):
    attempt, words = WRONG[name]
    attempt.__name__ = name
    verdict = judge(attempt)
    assert not verdict.passed and words in verdict.message


@pytest.mark.parametrize("path", CHAPTERS[:13], ids=lambda path: path.stem)
def test_each_chapter_has_exercises_whose_starters_do_not_stop_it(path, capsys):
    text = "\n".join(sources(path, "markdown")).split("## Exercises")[1]
    kinds = re.findall(r"\*\*\d\. (.*?)\.\*\*", text)
    assert {"On paper", "In code", "Break the numerics"} <= set(kinds)
    assert 3 <= len(kinds) == text.count("<details>") <= 5
    starters = [code for code in sources(path, "code") if "\ncheck(" in code]
    for code in starters:
        defined(code, "check")
    assert capsys.readouterr().out.count("Not attempted yet") == len(starters) >= 2
