import threading
import warnings

import numpy as np
import pandas as pd
import pytest
import sklearn
from joblib import parallel_config
from scipy import sparse, stats
from sklearn.compose import make_column_transformer
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.exceptions import FitFailedWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    KFold,
    LeaveOneOut,
    ShuffleSplit,
    cross_val_score,
)
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from threadpoolctl import threadpool_info

import ldl_lit as L
from ldl_lit import evaluation
from tests.estimators import LEARNERS
from tests.scores import assert_same_scores


def run(methods, data, cv=3, **options):
    return L.compare(methods, data, cv, measures=["kl"], progress=False, **options)


class Fussy(L.MeanDistribution):
    """Fails when the first training row is large; needs to be alone on its thread."""

    def fit(self, X, D):
        assert {pool["num_threads"] for pool in threadpool_info()} == {1}
        if X[0, 0] > 50:
            raise RuntimeError("too large")
        return super().fit(X, D)


def test_scores_are_cross_validation_beside_the_mean(planted):
    scores = run({"ours": L.BFGSLLD()}, {"toy": planted}, KFold(3))
    assert list(scores["method"]) == ["ours"] * 3 + ["Mean"] * 3
    assert list(scores["value"][:3]) == pytest.approx(-cross_val_score(L.BFGSLLD(), *planted, cv=3))


def test_all_methods_see_the_same_splits_even_from_an_unseeded_splitter(planted):
    table = evaluation.losses(run({"twin": L.MeanDistribution()}, planted, ShuffleSplit(4)))
    assert table["twin"].equals(table["Mean"]) and table["Mean"].nunique() == 4


def test_frames_sparse_data_and_generators_of_splits(planted):
    X, D = planted
    frame = pd.DataFrame(X, columns=list("abcd"), index=np.arange(120)[::-1])
    pipeline = make_pipeline(make_column_transformer(("passthrough", list("abcd"))), L.BFGSLLD())
    first = run([pipeline], (frame, pd.DataFrame(D, frame.index)), KFold(3).split(X))
    both = run(
        [L.BFGSLLD()], {"a": (sparse.coo_array(X), D), "b": (X.tolist(), D)}, KFold(3).split(X)
    )
    assert list(both["value"]) == pytest.approx(2 * list(first["value"]))


def test_results_do_not_depend_on_the_workers(planted):
    from distributed import Client, LocalCluster

    methods = [ExtraTreesRegressor(5, min_samples_leaf=9), L.COSLDL(random_state=None), Fussy()]
    expected = run(methods, planted)
    assert_same_scores(run(methods, planted, n_jobs=2), expected)
    settings = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "worker_dashboard_address": "127.0.0.1:0",
    }
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster,
        Client(cluster),
        parallel_config(backend="dask"),
    ):
        assert_same_scores(run(methods, planted, n_jobs=-1), expected)


def test_a_failure_is_reported_and_the_rest_is_kept(planted):
    X, D = planted
    X[40, 0] = 99
    with pytest.warns(FitFailedWarning, match="Fussy on toy, split 0: RuntimeError: too large"):
        scores = run([Fussy()], {"toy": (X, D)}, KFold(3))
    assert list(scores["value"].isna()) == [True] + [False] * 5
    assert np.isnan(evaluation.skill(scores).loc["toy", "Fussy"])
    assert "failed" in L.tables.ResultTable(scores).to_markdown()


def test_warnings_of_fits_are_passed_on(planted):
    with pytest.warns(UserWarning, match="BFGSLLD on data, split 0: ConvergenceWarning"):
        run([L.BFGSLLD(max_iter=1)], planted)


def test_progress_is_shown(planted, capsys):
    L.compare([L.BFGSLLD()], planted, cv=2)
    assert "4/4" in capsys.readouterr().err


def test_names_that_would_hide_a_row_are_refused(planted):
    for methods, message in [
        ([L.BFGSLLD(), L.BFGSLLD(1)], "Two methods"),
        ({"Mean": L.EDL()}, "kept for"),
    ]:
        with pytest.raises(ValueError, match=message):
            run(methods, planted)


def test_the_mean_never_looks_at_the_features(planted):
    D = planted[1]
    texts = ["warm day" if d[0] > 0.3 else "cold day" for d in D]
    frame = pd.DataFrame({"weather": texts, "depth": [np.nan, 1.0, 2.0] * 40})
    encode = make_column_transformer((OneHotEncoder(), ["weather"]), (SimpleImputer(), ["depth"]))
    for X, first in [(texts, TfidfVectorizer()), (frame, encode)]:
        gains = evaluation.skill(run([make_pipeline(first, L.BFGSLLD())], (X, D)))
        assert 0.1 < gains.iloc[0, 0] < 1


def test_a_label_that_training_never_sees_gives_no_false_skill():
    votes = [[3, 2, 0], [2, 3, 0], [4, 1, 0], [3, 2, 0], [2, 3, 0], [3, 1, 1]]
    X = np.c_[[1.5, 2.5, 1.7, 2.9, 2.2, 1.1]]
    scores = run([cls() for cls in LEARNERS], (X, L.normalize(votes)), LeaveOneOut())
    assert np.isfinite(scores["value"]).all()
    assert (evaluation.skill(scores) < 0.03).all(axis=None)


@pytest.mark.parametrize(
    "options, message",
    [
        ({"cv": [(range(80), range(70, 120))]}, "Split 0 has row 70 among both"),
        ({"cv": [(range(80), range(80, 121))]}, "does not fit 120 rows"),
        ({"cv": [(range(80), [])]}, "no test rows"),
        ({"cv": iter([])}, "only once"),
        ({"measures": []}, "measures is empty"),
        ({"cv": KFold(3), "groups": np.arange(120) % 7}, "the group of row 0 among both"),
        ({"groups": range(119)}, "groups has shape"),
        ({"sample_weight": {"other": np.ones(120)}}, "the data sets are"),
    ],
)
@pytest.mark.filterwarnings("ignore:The groups parameter is ignored")
def test_unsound_requests_are_refused(planted, options, message):
    with pytest.raises(ValueError, match=message):
        L.compare([L.BFGSLLD()], planted, progress=False, **options)


def test_one_list_of_splits_cannot_serve_two_lengths(planted):
    sets = {"long": planted, "short": (planted[0][:60], planted[1][:60])}
    with pytest.raises(ValueError, match="different lengths"):
        run([L.BFGSLLD()], sets, [(range(40), range(40, 60))])


def test_rows_in_different_orders_are_refused(planted):
    X, D = map(pd.DataFrame, planted)
    with pytest.raises(ValueError, match="X and D have different indexes"):
        run([L.BFGSLLD()], (X, D.sample(frac=1, random_state=0)))


def test_a_numpy_integer_is_a_number_of_folds(planted):
    assert_same_scores(run([L.BFGSLLD()], planted, np.int64(3)), run([L.BFGSLLD()], planted, 3))


class Witness(L.MeanDistribution):
    """Fails unless each row comes with its own weight and group, which are its two features."""

    def __init__(self, unused=0):
        self.unused = unused

    def fit(self, X, y, sample_weight=None, groups=None):
        assert np.array_equal(sample_weight, X[:, 0]) and np.array_equal(groups, X[:, 1])
        self.seen_ = groups
        return super().fit(X, y, sample_weight)

    def predict(self, X):
        assert not np.isin(X[:, 1], self.seen_).any()
        return super().predict(X)


class OpenWitness(Witness):
    def fit(self, X, y, **options):
        return super().fit(X, y, **options)


@pytest.mark.parametrize("cv", [None, 3, GroupKFold(2)])
def test_weights_and_groups_reach_every_fit_and_fold(planted, cv):
    weights, groups = np.arange(1.0, 121), np.arange(120) % 12
    inner = make_pipeline(StandardScaler(with_mean=False, with_std=False), Witness())
    strict = {"param_grid": {"witness__unused": [0, 1]}, "error_score": "raise"}
    methods = {
        "plain": Witness(),
        "nested": make_pipeline(FunctionTransformer(), inner),
        "search": GridSearchCV(inner, **strict),
        "scored": GridSearchCV(inner, cv=2, scoring=L.metrics.get_scorer("clark"), **strict),
        "several": GridSearchCV(inner, scoring=["r2"], refit="r2", **strict),
        "open": OpenWitness(),
        "open inside": make_pipeline(OpenWitness()),
        "trees": ExtraTreesRegressor(1, min_samples_split=999),
    }
    data = np.c_[weights, groups], planted[1]
    table = evaluation.losses(run(methods, data, cv, groups=groups, sample_weight=weights))
    assert table.sub(table["Mean"], axis=0).to_numpy() == pytest.approx(0)


def test_weights_count_in_the_fit_and_in_the_measure(planted):
    (X, D), weights = planted, np.arange(1.0, 121)
    scores = run([L.BFGSLLD()], planted, [(range(80), range(80, 120))], sample_weight=weights)
    model = L.BFGSLLD().fit(X[:80], D[:80], weights[:80])
    assert scores["value"][0] == pytest.approx(-model.score(X[80:], D[80:], weights[80:]))


@pytest.mark.parametrize(
    "method, message",
    [
        (make_pipeline(StandardScaler(), KNeighborsRegressor()), "takes no sample_weight"),
        (GridSearchCV(L.BFGSLLD(), {"l2": [1, 2]}, cv=KFold(2)), "would split groups"),
        (
            GridSearchCV(Pipeline([("m", L.EDL())]), {"m": [KNeighborsRegressor()]}),
            "separate methods",
        ),
    ],
)
def test_a_method_that_cannot_respect_them_fails_aloud(planted, method, message):
    with pytest.warns(FitFailedWarning, match=message):
        run([method], planted, groups=np.arange(120) % 9, sample_weight=np.ones(120))


def test_an_unseeded_inner_splitter_is_seeded(planted):
    search = GridSearchCV(L.BFGSLLD(), {"l2": np.geomspace(0.01, 3, 12)}, cv=KFold(2, shuffle=True))
    assert_same_scores(run([search], planted), run([search], planted))
    assert search.cv.random_state is None


def test_scikit_learns_settings_reach_the_workers(planted):
    by_name = make_column_transformer(("passthrough", ["x0"]))
    method = make_pipeline(StandardScaler(), by_name, L.BFGSLLD())
    with sklearn.config_context(transform_output="pandas"):
        assert_same_scores(run([method], planted, n_jobs=2), run([method], planted))


def test_warnings_find_their_method_among_threads(planted):
    both_running = threading.Barrier(2, timeout=20)

    class Loud(L.MeanDistribution):
        def __init__(self, word):
            self.word = word

        def fit(self, X, D):
            both_running.wait()
            warnings.warn(self.word, stacklevel=1)
            both_running.wait()
            return super().fit(X, D)

    with pytest.warns(UserWarning) as caught:
        before = warnings.showwarning, list(warnings.filters)
        with parallel_config("threading"):
            scores = run({word: Loud(word) for word in "ab"}, planted, n_jobs=2)
        assert (warnings.showwarning, warnings.filters) == before
        warnings.warn("still heard", stacklevel=1)
    assert list(scores["warning"]) == 3 * ["UserWarning: a"] + 3 * ["UserWarning: b"] + 3 * [""]
    assert str(caught[-1].message) == "still heard"


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_the_multiprocessing_backend(planted):
    with parallel_config("multiprocessing"):
        scores = run([L.BFGSLLD()], planted, n_jobs=2)
    assert_same_scores(scores, run([L.BFGSLLD()], planted))


def tidy(values):
    return pd.DataFrame(
        {
            "dataset": i,
            "method": ["Mean", "a", "b"][j],
            "split": s,
            "measure": "kl",
            "value": v,
            "n_train": 80,
            "n_test": 20,
        }
        for (i, j, s), v in np.ndenumerate(values)
    )


def test_statistics_against_scipy():
    values = np.random.default_rng(0).integers(1, 4, size=(6, 3, 4)).astype(float)
    scores, means = tidy(values), values.mean(axis=2)
    assert evaluation.skill(scores).to_numpy() == pytest.approx(1 - means / means[:, :1])
    plain = stats.ttest_rel(values[0, 2], values[0, 1])
    assert evaluation.corrected_t_test(values[0, 2] - values[0, 1], 0) == pytest.approx(
        tuple(plain)
    )
    assert evaluation.paired_test(scores, "a", "b").loc[0, "t"] == pytest.approx(plain[0] / 2**0.5)
    assert evaluation.paired_test(scores, "a", "a")["p"].eq(1).all()
    ranking = evaluation.friedman(scores)
    assert ranking.p == pytest.approx(stats.friedmanchisquare(*means.T).pvalue)
    assert ranking.critical_difference == pytest.approx(2.343 * (3 * 4 / 36) ** 0.5, rel=1e-3)


@pytest.mark.parametrize("loss", [np.inf, 1e-17])
def test_there_is_no_skill_beside_an_infinite_or_perfect_mean(loss):
    assert evaluation.skill(tidy(np.array([[[loss], [0.0], [0.5]]]))).isna().all(axis=None)


def test_rounding_wins_no_rank_and_no_test():
    scores = tidy(np.tile([[0.5], [0.1], [0.1 + 1e-16]], (3, 1, 4)))
    assert list(evaluation.friedman(scores).ranks) == [1.5, 1.5, 3]
    assert evaluation.paired_test(scores, "a", "b")["p"].eq(1).all()
