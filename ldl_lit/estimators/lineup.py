"""The papers' line-up of methods, which chapter 14 runs."""

from typing import Any

from ldl_lit.estimators.aa_bp import AABP
from ldl_lit.estimators.aa_knn import AAkNN
from ldl_lit.estimators.base import LDLEstimator
from ldl_lit.estimators.bfgs_lld import BFGSLLD
from ldl_lit.estimators.cos_ldl import COSLDL
from ldl_lit.estimators.edl import EDL
from ldl_lit.estimators.iis_lld import IISLLD
from ldl_lit.estimators.ldl_scl import LDLSCL
from ldl_lit.estimators.ldllc import LDLLC
from ldl_lit.estimators.pt_bayes import PTBayes
from ldl_lit.estimators.pt_svm import PTSVM
from ldl_lit.validation import Seed


def paper_methods(random_state: Seed = 0) -> dict[str, LDLEstimator]:
    """The papers' ten methods at their published settings, for replication.

    COS-LDL's weights 0.1 and 0.01 are read as its appendix uses them: 0.1 for the ridge, and 0.01
    for each unordered pair of labels. That reading is an inference, which chapter 07 weighs.

    Parameters
    ----------
    random_state : int, Generator, RandomState or None, default=0
        Seed of every method that takes one.

    Returns
    -------
    dict of str to estimator
        Unfitted estimators, by their published names.
    """
    raw: dict[str, Any] = {"fit_intercept": False, "standardize": False}
    seeded: dict[str, Any] = {"random_state": random_state}
    appendix: dict[str, Any] = {"lambda1": 0.005, "lambda2": 0.1, "init": "identity"}
    plain_regressors: dict[str, Any] = {"code_ridge": 0, "calibrate": False}
    thousandths: dict[str, Any] = {"lambda1": 0.001, "lambda2": 0.001, "lambda3": 0.001}
    return {
        "COS-LDL": COSLDL(**appendix, **raw, **seeded),
        "LDL-SCL": LDLSCL(5, solver="gradient", **thousandths, **plain_regressors, **raw, **seeded),
        "LDLLC": LDLLC(**appendix, **raw, **seeded),
        "EDL": EDL(xi1=0.5, xi2=0.5, calibrate=False, **raw),
        "PT-Bayes": PTBayes(reg=1e-6, calibrate=False, **seeded),
        "PT-SVM": PTSVM(C=1.0, gamma=0.01, n_draws=None, calibrate=False, **seeded),
        "AA-kNN": AAkNN(k=5, calibrate=False),
        "AA-BP": AABP(n_hidden=60, calibrate=False, **seeded),
        "IIS-LLD": IISLLD(l2=0, **raw),
        "BFGS-LLD": BFGSLLD(l2=0, tol=1e-5, **raw),
    }
