import numpy as np
import pytest
from sklearn.model_selection import ShuffleSplit

from ldl_lit import COSLDL, LDLSCL, compare
from ldl_lit.datasets import BENCHMARKS, YEAST, load_dataset
from ldl_lit.evaluation import mean_losses, skill
from ldl_lit.tables import load_published
from tests.estimators import BASELINES, MAXENT, POOLED
from tests.hard_data import CASES, draw, one_hot


def defaults():
    return [cls() for cls in MAXENT + POOLED + BASELINES]


def run(methods, data, n_splits, **options):
    cv = ShuffleSplit(n_splits, test_size=0.2, random_state=0)
    return compare(methods, data, cv, progress=False, **options)


def assert_safe(gains, has_signal):
    assert (gains > -0.03).all(), gains
    assert not has_signal or (gains[[cls.__name__ for cls in MAXENT]] > 0.15).all(), gains


@pytest.mark.parametrize("case", CASES)
def test_defaults_on_hard_data(case):
    X, D, has_signal = CASES[case](np.random.default_rng(0))
    assert_safe(skill(run(defaults(), (X, D), 5, n_jobs=2)).iloc[0], has_signal)


@pytest.mark.parametrize("n, q, strength", [(80, 40, 1), (64, 200, 3)])
def test_defaults_on_tiny_one_hot_data_judged_by_many_fresh_rows(n, q, strength):
    sets = {}
    for seed in range(8):
        X, D = draw(rng := np.random.default_rng(seed), n + 1000, q, strength=strength)
        sets[seed] = X, one_hot(rng, D)
    cv = [(range(n), range(n, n + 1000))]
    gains = skill(compare(defaults(), sets, cv, n_jobs=2, progress=False))
    assert (gains > -0.03).all(axis=None), gains


@pytest.mark.data
@pytest.mark.slow
@pytest.mark.parametrize("name", list(filter(BENCHMARKS.get, BENCHMARKS)))
def test_defaults_on_the_benchmarks(name):
    gains = skill(run(defaults(), name, 2, n_jobs=2)).iloc[0]
    assert_safe(gains, has_signal=name in ("SJAFFE", "SBU_3DFE", "Movie", "Natural_Scene"))
    if name in ("SCUT_FBP", "emotion6"):  # even extra trees remove under a tenth of the KL here
        assert gains["BFGSLLD"] > 0 and gains["KernelMaxEnt"] > 0.05, gains


@pytest.mark.data
def test_baselines_on_few_yeast_rows():
    data = load_dataset("Yeast_alpha")
    assert_safe(skill(run(defaults(), (data.data[:500], data.target[:500]), 2)).iloc[0], False)


@pytest.mark.data
@pytest.mark.slow
@pytest.mark.parametrize("seed", [0, 1, 2])
def test_defaults_land_on_the_published_figures(seed):
    methods = {"COS-LDL": COSLDL(random_state=seed), "GD-LDL-SCL": LDLSCL(random_state=seed)}
    ours = mean_losses(run(methods, YEAST, 10, n_jobs=2), "euclidean")
    for method, source in zip(methods, ["cos_ldl", "ldl_scl"], strict=True):
        theirs = load_published(source).set_index(["method", "measure", "dataset"])["mean"]
        for name in YEAST:
            assert ours.loc[name, method] == pytest.approx(
                theirs[method, "euclidean", name], rel=0.03
            )


def test_the_ridge_is_raised_past_a_plateau_of_the_held_out_loss():
    X, D, _ = CASES["wide noise"](np.random.default_rng(1))
    assert_safe(skill(run(defaults(), (X, D), 5)).iloc[0], has_signal=False)
