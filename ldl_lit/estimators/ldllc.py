"""LDLLC, the forerunner of COS-LDL in chapter 06."""

from ldl_lit.correlation import pearson
from ldl_lit.estimators.cos_ldl import COSLDL


class LDLLC(COSLDL):
    """LDLLC as the COS-LDL paper describes it: Pearson's correlation gives the signs.

    Wherever Pearson's correlation and the cosine agree in sign, the two are the same model.

    Parameters
    ----------
    lambda1, lambda2, distance, fit_intercept, standardize, init, max_iter, tol, random_state
        As in `COSLDL`.

    Attributes
    ----------
    signs_ : ndarray of shape (c, c)
        The sign of Pearson's correlation for each pair of labels.
    coef_, intercept_, lambda1_, lambda2_, theta_, objective_path_, n_iter_
        As in `COSLDL`.
    """

    _similarity = staticmethod(pearson)
