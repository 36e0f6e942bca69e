"""scikit-learn's own estimator checks, with each check's target mapped onto the simplex."""

import inspect

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.utils.estimator_checks import parametrize_with_checks

from tests.estimators import ALL


def onto_simplex(y):
    if y is None:
        raise ValueError("requires y to be passed, but the target y is None")
    y = np.asarray(y)
    y = y.astype(complex if np.iscomplexobj(y) else float)
    y = y.reshape(len(y), -1 if y.size else 1)
    if np.iscomplexobj(y) or not np.isfinite(y).all():
        return np.c_[y, y]  # left for the estimator to refuse
    return softmax(np.c_[np.zeros(len(y)), np.arcsinh(y) / 4], axis=1)


class AnyTarget:
    """Adds a reference label to y and applies softmax; `predict` undoes that."""

    def fit(self, X, y, sample_weight=None, groups=None):
        super().fit(X, onto_simplex(y), sample_weight, groups=groups)
        self.flat_ = np.asarray(y).ndim == 1
        return self

    def predict(self, X):
        P = super().predict(X)
        y = np.sinh(np.clip(4 * np.log(P[:, 1:] / P[:, :1]), -50, 50))
        return y[:, 0] if self.flat_ else y

    def score(self, X, y, sample_weight=None):
        return 1 - np.average(
            (self.predict(X) - y).T ** 2, axis=-1, weights=sample_weight
        ).mean() / np.var(y)


def adapted(cls):
    subclass = type(
        cls.__name__,
        (AnyTarget, cls),
        {"__module__": __name__, "__qualname__": f"Any{cls.__name__}"},
    )
    globals()[subclass.__qualname__] = subclass  # where pickle looks for it
    return subclass()


def expected_failures(estimator):
    if type(estimator).__name__ in ("MeanDistribution", "PTBayes", "PTSVM"):
        return {"check_regressors_train": "asks for R2 > 0.5, beyond a mean or 200 drawn labels"}
    return {}


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@parametrize_with_checks([adapted(cls) for cls in ALL], expected_failed_checks=expected_failures)
def test_scikit_learn_check(estimator, check):
    check(estimator)


@pytest.mark.parametrize("cls", ALL)
def test_the_adapter_hides_no_difference_in_signature(cls):
    for method in ("fit", "score"):
        ours, adapters = (
            list(inspect.signature(getattr(c, method)).parameters) for c in (cls, AnyTarget)
        )
        assert ours == [*adapters, "D"]
