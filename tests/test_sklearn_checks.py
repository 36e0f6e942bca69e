"""scikit-learn's own estimator checks, with each check's target mapped onto the simplex."""

import inspect

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.utils.estimator_checks import parametrize_with_checks

from ldl_lit import AAkNN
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

    def fit(self, X, y, sample_weight=None):
        weights = {} if sample_weight is None else {"sample_weight": sample_weight}
        super().fit(X, onto_simplex(y), **weights)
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


class AnyTargetWithoutWeights(AnyTarget):
    def fit(self, X, y):
        return super().fit(X, y)


def adapted(cls):
    adapter = AnyTargetWithoutWeights if cls is AAkNN else AnyTarget
    subclass = type(
        cls.__name__, (adapter, cls), {"__module__": __name__, "__qualname__": f"Any{cls.__name__}"}
    )
    globals()[subclass.__qualname__] = subclass  # where pickle looks for it
    return subclass()


def expected_failures(estimator):
    name, failures = type(estimator).__name__, {}
    reason = None
    if name.startswith("PT"):
        reason = "the number of examples drawn, and the draw itself, depend on the number of rows"
    elif name not in ("MeanDistribution", "EDL", "AAkNN"):
        reason = "tuning holds out a weighted row whole, but a repeated row one copy at a time"
    if reason:
        failures = {
            f"check_sample_weight_equivalence_on_{x}_data": reason for x in ("dense", "sparse")
        }
    if name in ("MeanDistribution", "PTBayes", "PTSVM"):
        failures["check_regressors_train"] = "asks for R2 > 0.5, beyond a mean or 200 drawn labels"
    return failures


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@parametrize_with_checks([adapted(cls) for cls in ALL], expected_failed_checks=expected_failures)
def test_scikit_learn_check(estimator, check):
    check(estimator)


@pytest.mark.parametrize("cls", ALL)
def test_the_adapter_hides_no_difference_in_signature(cls):
    adapter = AnyTargetWithoutWeights if cls is AAkNN else AnyTarget
    for method in ("fit", "score"):
        ours, adapters = (
            list(inspect.signature(getattr(c, method)).parameters) for c in (cls, adapter)
        )
        assert ours == [*adapters, "D"]
