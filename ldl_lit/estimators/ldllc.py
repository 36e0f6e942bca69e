"""LDLLC, the forerunner of COS-LDL in chapter 06."""

from ldl_lit.correlation import pearson
from ldl_lit.estimators.cos_ldl import COSLDL


class LDLLC(COSLDL):
    """LDLLC as the COS-LDL paper describes it: Pearson's correlation gives the signs.

    The parameters and attributes are those of `COSLDL`.
    """

    _similarity = staticmethod(pearson)
