import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from scipy import sparse, stats
from sklearn.compose import make_column_transformer
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.exceptions import FitFailedWarning
from sklearn.model_selection import KFold, ShuffleSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_info

import ldl_lit as L
from ldl_lit import evaluation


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
    first = run([pipeline], (frame, pd.DataFrame(D)), KFold(3).split(X))
    both = run(
        [L.BFGSLLD()], {"a": (sparse.coo_array(X), D), "b": (X.tolist(), D)}, KFold(3).split(X)
    )
    assert list(both["value"]) == pytest.approx(2 * list(first["value"]))


def test_results_do_not_depend_on_the_workers(planted):
    from distributed import Client, LocalCluster

    methods = [ExtraTreesRegressor(5, min_samples_leaf=9), L.COSLDL(random_state=None), Fussy()]
    expected = run(methods, planted)
    pd.testing.assert_frame_equal(run(methods, planted, n_jobs=2), expected, check_exact=True)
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
        pd.testing.assert_frame_equal(run(methods, planted, n_jobs=-1), expected, check_exact=True)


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


USER_CODE = """
from ldl_lit import MeanDistribution
POWER = 1
def sharpen(D):
    return D**POWER
class Mine(MeanDistribution):
    def __init__(self, extra=0):
        self.extra = extra
    def _fit(self, X, D, weights):
        print("fit")
        if X[0, 0] == 99:
            raise KeyboardInterrupt
        total = sharpen(D).sum(axis=0) + self.extra
        self.mean_ = total / total.sum()
"""


def defined(code):
    exec(code, namespace := {"__name__": "__main__"})
    return namespace["Mine"]


def test_the_cache_serves_only_what_is_unchanged(planted, tmp_path, capsys, monkeypatch):
    def fits(model, data=planted, cv=2):
        capsys.readouterr()
        cached = run([model], data, cv, cache=tmp_path)
        count = capsys.readouterr().out.count("fit")
        pd.testing.assert_frame_equal(cached, run([model], data, cv), check_exact=True)
        return count

    mine = defined(USER_CODE)
    assert [fits(mine()), fits(mine()), fits(defined(USER_CODE)())] == [2, 0, 0]
    assert fits(mine(extra=1)) == fits(mine(), cv=KFold(2)) == 2
    assert (
        fits(mine(), (planted[0], planted[1][::-1]))
        == fits(mine(), (planted[0] + 1, planted[1]))
        == 2
    )
    for old, new in [("POWER = 1", "POWER = 2"), ("D**POWER", "D+POWER"), ("+ self", "- self")]:
        assert fits(defined(USER_CODE.replace(old, new))()) == 2
    monkeypatch.setitem(L.metrics.MEASURES, "kl", L.metrics.clark)
    assert fits(mine()) == 2
    for entry in tmp_path.iterdir():
        entry.write_text("{")
    assert fits(mine()) == 2


def test_an_interrupted_run_resumes(planted, tmp_path, capsys):
    planted[0][1, 0] = 99
    cv, model = [(range(k, 60), range(60, 120)) for k in (0, 1)], defined(USER_CODE)()
    with pytest.raises(KeyboardInterrupt):
        run([model], planted, cv, cache=tmp_path)
    capsys.readouterr()
    run([model], planted, cv[:1], cache=tmp_path)
    assert "fit" not in capsys.readouterr().out


def test_the_cache_serves_a_new_process(tmp_path):
    code = (
        "import sys, ldl_lit as L; methods = L.paper_methods() | {'k': L.KernelMaxEnt()}; "
        "L.compare(methods, L.datasets.make_maxent(60), 2, cache=sys.argv[1])"
    )
    for _ in range(2):
        subprocess.run([sys.executable, "-c", code, tmp_path], check=True, capture_output=True)
        assert len(list(tmp_path.iterdir())) == 12 * 2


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
