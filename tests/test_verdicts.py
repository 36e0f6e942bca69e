"""Pooling, intervals and verdicts, and the claims and the ledger that rest on them."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from ldl_lit import COSLDL, compare, datasets, paper_methods, replication
from ldl_lit.evaluation import Effect, chance_gap, pooled_gains, smallest_gain, verdict
from ldl_lit.replication.adapters import NO_NEGATIVE_PAIR, WatchSigns
from ldl_lit.replication.objective import judge_objective

NOISE = np.array([-1, 1] * 5)


def tidy(losses, measure="kl", warning=""):
    return pd.DataFrame(
        {"dataset": dataset, "method": method, "split": split, "value": value}
        for (dataset, method), values in losses.items()
        for split, value in enumerate(values)
    ).assign(measure=measure, n_train=80, n_test=20, error="", warning=warning)


TWO_SETS = {("a", "A"): [9, 7], ("a", "B"): [10, 10], ("b", "A"): [1, 1], ("b", "B"): [1, 1]}


def test_each_set_counts_alike_whatever_its_scale():
    assert np.allclose(pooled_gains(tidy(TWO_SETS), "A", "B"), [0.05, 0.15])


@pytest.mark.parametrize("values", [[1], [1, np.nan], [1, np.inf]])
def test_an_incomplete_set_is_not_pooled(values):
    with pytest.raises(ValueError, match="missing, failed or infinite"):
        pooled_gains(tidy(TWO_SETS | {("b", "A"): values}), "A", "B")


def test_sets_of_different_lengths_are_not_pooled():
    scores = tidy(TWO_SETS)
    scores.loc[scores["dataset"] == "b", "n_test"] = 30
    with pytest.raises(ValueError, match="different lengths"):
        pooled_gains(scores, "A", "B")


def test_without_overlap_the_interval_is_students():
    gains = np.random.default_rng(0).normal(size=(10, 3))
    plain = stats.ttest_1samp(gains[:, 0], 0).confidence_interval()
    assert np.allclose(smallest_gain(gains[:, 0], 0)[1:], plain)
    low, high = stats.ttest_1samp(gains, 0).confidence_interval(1 - 0.05 / 3)
    assert np.allclose(smallest_gain(gains, 0), [gains.mean(axis=0).min(), min(low), min(high)])
    assert np.isclose(np.ptp(smallest_gain(gains[:, 0], 0.3)[1:]), 2 * np.ptp(plain))


@pytest.mark.parametrize(
    "low, high, expected, opposite",
    [
        (0.1, 3, "supported", "contradicted"),
        (0.1, 0.9, "too small to matter", "too small to matter"),
        (0, 0, "too small to matter", "too small to matter"),
        (-0.1, 3, "undecided", "undecided"),
    ],
)
def test_a_claim_and_its_opposite_are_treated_alike(low, high, expected, opposite):
    assert verdict(Effect((low + high) / 2, low, high), margin=1) == expected
    assert verdict(Effect(-(low + high) / 2, -high, -low), margin=1) == opposite


def test_two_sets_of_splits_differ_by_the_chance_gap_about_once_in_twenty():
    rng = np.random.default_rng(0)
    first, second = rng.normal(0, 1, (4000, 10)), rng.normal(0, 3, (4000, 40))
    beyond = abs(first.mean(axis=1) - second.mean(axis=1)) > chance_gap(1, 10, 3, 40)
    assert 0.035 < beyond.mean() < 0.06


def test_the_nearest_rival_decides_a_claim():
    scores = tidy({("a", "A"): [1] * 10, ("a", "B"): 2 + NOISE / 99, ("a", "C"): [0.5] * 10})
    claims = [
        replication.Claim("paper", "beats B", "", [("A", "B")], ["a"]),
        replication.Claim("paper", "beats both", "", [("A", "B"), ("A", "C")], ["a"]),
    ]
    judged = replication.judge(scores, claims)
    assert judged[["verdict", "rival"]].to_numpy().tolist() == [
        ["supported", "B"],
        ["contradicted", "C"],
    ]
    assert "-100 [-100, -100]" in repr(replication.claims_table(judged))
    assert list(judged["ahead"]) == [1, 0]
    with pytest.raises(ValueError, match="no negative pair"):
        replication.judge(scores.assign(warning=NO_NEGATIVE_PAIR), claims)
    with pytest.raises(ValueError, match="needs the scores of.*C"):
        replication.judge(scores.query("method != 'C'"), claims)
    with pytest.raises(ValueError, match="needs the scores of.*absent"):
        replication.judge(scores, [claims[0]._replace(datasets=["a", "absent"])])


def test_a_fit_without_a_negative_pair_is_noticed():
    data = datasets.make_global_correlation()
    glued = COSLDL(0, 0, init="uniform", standardize=False)
    methods = {"free": WatchSigns(COSLDL()), "glued": WatchSigns(glued)}
    with pytest.warns(UserWarning):
        scores = compare(methods, (100 * data.data, data.target), cv=2, progress=False)
    assert set(scores[scores["warning"].str.contains(NO_NEGATIVE_PAIR)]["method"]) == {"glued"}


def test_every_claim_names_entrants_that_run():
    groups = replication.controls, replication.tuned_methods, replication.original_recipes
    names = {name for group in (paper_methods, replication.sweeps, *groups) for name in group()}
    assert {
        name for claim in replication.claims() for pair in claim.pairs for name in pair
    } <= names


def test_a_method_and_its_control_search_the_same_ridges():
    tuned = replication.tuned_methods()
    searches = {k: v.estimator if isinstance(v, WatchSigns) else v for k, v in tuned.items()}
    for method, control in [("COS-LDL", "No term"), ("LDL-SCL", "No codes")]:
        ours, theirs = searches[f"{method} (tuned)"], searches[f"{control} (tuned)"]
        assert theirs.param_grid.items() < ours.param_grid.items()
        differing = ours.estimator.get_params().items() ^ theirs.estimator.get_params().items()
        assert {name for name, _ in differing} == ours.param_grid.keys() - theirs.param_grid.keys()


def test_a_slow_fall_contradicts_the_claim_of_ten_rounds():
    paths = {
        "our steps": [np.arange(100.0)[::-1]] * 2,
        "authors' steps": [0.1 ** np.arange(20)] * 2,
    }
    runs = pd.DataFrame({"split": [0, 1], "room": [-0.5, -0.5], **paths})
    assert list(judge_objective(runs)["verdict"]) == ["contradicted", "supported", "contradicted"]


@pytest.mark.parametrize(
    "printed, status, initial",
    [
        (1.005, "reproduced", "R "),
        (1.02, "unexplained", "U "),
        (1.9, "explained", "E "),
        (1.5, "unexplained", "U "),
        (0.5, "unexplained", "U "),
    ],
)
def test_the_ledger(printed, status, initial):
    means = {"IIS-LLD": 1, "IIS-LLD (toolbox)": 2, "Mean": 1.5}
    scores = tidy({("a", name): mean + NOISE / 100 for name, mean in means.items()}, "euclidean")
    row = {"dataset": "a", "measure": "euclidean", "mean": printed, "std": 0.01}
    published = pd.DataFrame([row | {"method": "IIS-LLD"}, row | {"method": "not run"}])
    entries = replication.ledger(scores, published)
    assert list(entries["status"]) == [status]
    assert entries["mean_passes"].item() == (printed == 1.5)
    assert initial in repr(replication.ledger_table(entries)).splitlines()[1]


def test_a_recipe_on_fewer_splits_is_compared_on_those():
    losses = {"AA-BP": [2, 2, 1, 1], "AA-BP (toolbox)": [4, 4], "Mean": [3] * 4}
    scores = tidy({("a", name): values for name, values in losses.items()}, "euclidean")
    row = {"dataset": "a", "method": "AA-BP", "measure": "euclidean", "mean": 3.0, "std": 0.0}
    entries = replication.ledger(scores, pd.DataFrame([row]))
    assert entries["rerun_value"].item() == 3 and "E°" in repr(replication.ledger_table(entries))


def test_missing_data_is_a_few_lines_and_a_folder_is_made_at_once(tmp_path, monkeypatch):
    monkeypatch.setenv("LDL_LIT_DATA", str(tmp_path))
    monkeypatch.setattr("pooch.os_cache", lambda name: tmp_path)
    with pytest.raises(FileNotFoundError, match="make data") as caught:
        replication.Study(["Yeast_cold"], 1)
    assert len(caught.value._render_traceback_()) <= 4
    replication.Study([], 1, tmp_path / "new" / "tables").save(t=pd.DataFrame({"a": [1]}))
    assert (tmp_path / "new" / "tables" / "t.csv").is_file()


def test_a_failed_fit_stops_a_study():
    with pytest.raises(RuntimeError, match="bad failed on .*lambda1"):
        replication.Study([], 1).run({"bad": COSLDL(-1)}, datasets.make_maxent(n=30), cv=2)
