"""Label distribution learning: a literate course and scikit-learn estimators"""

from ldl_lit import datasets, metrics, tables
from ldl_lit.baselines import AABP, EDL, PTSVM, AAkNN, PTBayes, paper_methods
from ldl_lit.cos_ldl import COSLDL, LDLLC
from ldl_lit.distributions import normalize
from ldl_lit.evaluation import compare
from ldl_lit.kernel import KernelMaxEnt
from ldl_lit.ldl_scl import LDLSCL
from ldl_lit.metrics import MeanDistribution
from ldl_lit.optimize import BFGSLLD, IISLLD

__version__ = "0.1.0"

__all__ = [
    "AABP",
    "BFGSLLD",
    "COSLDL",
    "EDL",
    "IISLLD",
    "LDLLC",
    "LDLSCL",
    "PTSVM",
    "AAkNN",
    "KernelMaxEnt",
    "MeanDistribution",
    "PTBayes",
    "compare",
    "datasets",
    "metrics",
    "normalize",
    "paper_methods",
    "tables",
]
