"""Measures of the user's own, and what `compare` keeps of a fit."""

import time
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator
from sklearn.exceptions import FitFailedWarning
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import ldl_lit as L
from ldl_lit import evaluation, metrics, tables

run = partial(L.compare, cv=KFold(3), measures="kl", progress=False)


def gap(D, P):
    return np.abs(D - P).sum(axis=1) / 2


def overlap(D, P, sample_weight=None):
    return 100 * np.average(np.minimum(D, P).sum(axis=1), weights=sample_weight)


@pytest.mark.parametrize("weights", [None, np.arange(120) % 3])
def test_own_measures_agree_with_ours_in_value_rank_skill_and_test(planted, weights, tmp_path):
    own = [
        L.Measure(gap, greater_is_better=False),
        L.Measure(overlap, greater_is_better=True, perfect=100),
    ]
    scores = run([L.BFGSLLD()], planted, measures=[metrics.sorensen, *own], sample_weight=weights)
    tables.write_csv(scores, tmp_path / "scores.csv")
    scores = pd.read_csv(tmp_path / "scores.csv")
    for name, unit in [("gap", 1), ("overlap", 100)]:
        ours, theirs = (evaluation.losses(scores, m).to_numpy() for m in ("sorensen", name))
        assert theirs == pytest.approx(unit * ours)
        for f in (
            evaluation.skill,
            partial(evaluation.paired_test, method="BFGSLLD", rival="Mean"),
        ):
            pd.testing.assert_frame_equal(f(scores, measure=name), f(scores, measure="sorensen"))
    table = tables.ResultTable(scores)
    assert list(table.summary["rank"]) == [1, 1, 1, 2, 2, 2]
    assert "gap ↓" in repr(table) and "overlap ↑" in repr(table)


@pytest.mark.parametrize("sign", [1, -1])
def test_without_a_perfect_value_there_are_ranks_and_tests_but_no_shares(planted, sign):
    mine = L.Measure(lambda D, P: sign * overlap(D, P), greater_is_better=sign > 0, name="mine")
    scores = run([L.BFGSLLD()], planted, measures=mine)
    test = evaluation.paired_test(scores, "BFGSLLD", "Mean", "mine").iloc[0]
    assert test["t"] > 5 and np.isnan(test["gain"])
    assert evaluation.skill(scores, "mine").isna().all(axis=None)
    assert list(tables.summarize(scores)["rank"]) == [1, 2]
    with pytest.raises(ValueError, match="perfect"):
        evaluation.pooled_gains(scores, "BFGSLLD", "Mean", "mine")


@pytest.mark.parametrize(
    "measures, message",
    [
        (lambda: [gap], "State the direction"),
        (lambda: {"gap": gap}, "as a list"),
        (lambda: L.Measure(gap), "greater_is_better"),
        (lambda: L.Measure(gap, greater_is_better="no"), "one of True, False"),
        (lambda: L.Measure(lambda D, P: 0, greater_is_better=True), "a name"),
        (lambda: L.Measure(gap, greater_is_better=True, name="kl"), "is taken"),
        (lambda: [L.Measure(gap, greater_is_better=up) for up in (True, False)], "Two measures"),
    ],
)
def test_an_unclear_measure_is_refused(planted, measures, message):
    with pytest.raises((TypeError, ValueError), match=message):
        run([L.BFGSLLD()], planted, measures=measures())


@pytest.mark.parametrize(
    "function, message",
    [(np.subtract, "shape"), (lambda D, P: np.nan, "NaN"), (lambda D, P: 1.0, "sample_weight")],
)
def test_a_measure_that_cannot_be_used_fails_aloud(planted, function, message):
    mine = L.Measure(function, greater_is_better=False, name="mine")
    weights = np.ones(120) if message == "sample_weight" else None
    with pytest.warns(FitFailedWarning, match=message):
        scores = run([L.BFGSLLD()], planted, measures=[mine, "kl"], sample_weight=weights)
    assert list(scores["value"].isna()) == list(scores["error"] != "") == [True, False] * 6


def test_a_search_can_tune_for_an_own_measure(planted):
    mine = L.Measure(gap, greater_is_better=False)
    search = GridSearchCV(L.BFGSLLD(), {"l2": [1e4, 1]}, scoring=mine.scorer, error_score="raise")
    scores = run([search], planted, keep_params=True, sample_weight=1 + np.arange(120) % 2)
    assert list(tables.kept_params(scores)["l2"]) == [1, 1, 1]


def test_runs_on_the_same_splits_can_be_joined(planted, tmp_path):
    methods = [L.BFGSLLD(), L.AAkNN()]
    first, second = (run([method], planted, keep_params=True) for method in methods)
    tables.write_csv(first, tmp_path / "first.csv")
    joined, together = (
        pd.concat([pd.read_csv(tmp_path / "first.csv"), second]),
        run(methods, planted),
    )
    for table in (tables.ResultTable, partial(tables.PaperTable, method="AAkNN")):
        ours, expected = (table(s).summary.sort_values("method") for s in (joined, together))
        assert ours["std"].to_numpy() == pytest.approx(expected["std"].to_numpy())
    with pytest.raises(ValueError, match="into text"):
        tables.kept_params(joined)


def test_runs_that_do_not_belong_together_are_refused(planted):
    first, rival = run([L.BFGSLLD()], planted), run([L.AAkNN()], planted)
    for second, message in [
        (run([L.AAkNN()], planted, cv=3).query("method != 'Mean'"), "different splits of 'data'"),
        (run([L.BFGSLLD(9)], planted), "'BFGSLLD' has two different scores"),
        (rival.query("split < 2"), "'AAkNN' was not run on all splits"),
        (rival.assign(dataset="other"), "was not run"),
        (rival.assign(method=None), "no name"),
    ]:
        with pytest.raises(ValueError, match=message):
            tables.PaperTable(pd.concat([first, second]))


def test_a_measure_cannot_spoil_the_next(planted):
    careless = L.Measure(lambda D, P: P.fill(0) or 0, greater_is_better=False, name="careless")
    scores = run([L.BFGSLLD()], planted, measures=[careless, "kl"])
    assert evaluation.losses(scores).equals(evaluation.losses(run([L.BFGSLLD()], planted)))


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_kept_predictions_are_those_of_the_test_rows(planted, n_jobs):
    cv = KFold(3, shuffle=True, random_state=1)
    scores = run(
        [L.BFGSLLD()], planted, cv=cv, measures=["kl", "top1"], keep_predictions=True, n_jobs=n_jobs
    )
    kept = tables.kept_predictions(scores, "data", "BFGSLLD").sort_index(level="row")
    assert kept.to_numpy() == pytest.approx(cross_val_predict(L.BFGSLLD(), *planted, cv=cv))
    with pytest.raises(ValueError, match="no predictions of 'other'"):
        tables.kept_predictions(scores, "data", "other")
    with pytest.raises(ValueError, match="keep_params=True"):
        tables.kept_params(scores)


def test_kept_parameters_are_those_that_were_chosen(planted):
    X, D = planted
    search = GridSearchCV(L.LDLLRR(), {"loss_weight": np.array([0.0, 1e3])}, cv=2)
    methods = {"search": make_pipeline(StandardScaler(), search), "plain": L.BFGSLLD()}
    kept = tables.kept_params(run(methods, planted, keep_params=True)).loc["data"]
    assert list(kept.loc["search", "gridsearchcv__loss_weight"]) == [0, 0, 0]
    assert kept.loc[("plain", 0), "l2"] == L.BFGSLLD().fit(X[40:], D[40:]).l2_
    assert kept.loc["search", "gridsearchcv__l2"].notna().all() and len(kept) == 6


def test_the_fit_time_leaves_out_the_prediction(planted, monkeypatch):
    clock = [0.0]

    class Slow(L.MeanDistribution):
        def _fit(self, *examples):
            clock[0] += 3
            super()._fit(*examples)

        def _predict(self, X):
            clock[0] += 100
            return super()._predict(X)

    monkeypatch.setattr(time, "perf_counter", lambda: clock[0])
    assert list(run([Slow()], planted)["fit_time"]) == [3, 3, 3, 0, 0, 0]


def test_the_cache_gives_back_all_that_was_kept(planted, tmp_path):
    options = {"cache": tmp_path, "keep_predictions": True, "keep_params": True}
    run([L.BFGSLLD()], planted, cache=tmp_path)
    assert all('"predictions": null' in entry.read_text() for entry in tmp_path.iterdir())
    first, second = (run([L.BFGSLLD()], planted, **options) for _ in range(2))
    pd.testing.assert_frame_equal(first, second, check_exact=True)


def test_a_choice_that_a_file_would_change_is_not_cached(planted, tmp_path):
    search = GridSearchCV(make_pipeline(L.BFGSLLD()), {"bfgslld": [L.IISLLD()]}, cv=2)
    for _ in range(2):
        with pytest.warns(UserWarning, match="not a plain number"):
            scores = run([search], planted, cache=tmp_path, keep_params=True)
    assert isinstance(scores["params"][0]["bfgslld"], L.IISLLD)


class Foreign(BaseEstimator):
    """Like some of python-ldl's models: it hides its parameters, and never looks fitted."""

    def __init__(self, l2=1.0):
        self._model = L.BFGSLLD(l2)

    def fit(self, X, D):
        self._model.fit(X, D)
        return self

    def predict(self, X):
        return self._model.predict(X).tolist()


def test_a_model_that_cannot_be_cloned_runs_as_a_recipe(planted):
    with pytest.raises(TypeError, match="'Foreign' cannot be copied.*Recipe"):
        run([Foreign()], planted)
    theirs = make_pipeline(StandardScaler(), L.Recipe(lambda X, D: Foreign().fit(X, D)))
    table = evaluation.losses(run({"theirs": theirs, "ours": L.BFGSLLD(1.0)}, planted))
    assert table["theirs"].to_numpy() == pytest.approx(table["ours"].to_numpy())
    with pytest.raises(TypeError, match="must return the fitted model"):
        L.Recipe(lambda X, D: None).fit(*planted)
