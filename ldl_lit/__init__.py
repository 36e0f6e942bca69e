"""Label distribution learning: a literate course and scikit-learn estimators"""

from ldl_lit import datasets, distributions, enhancement, evaluation, metrics, tables, uncertainty
from ldl_lit.distributions import normalize
from ldl_lit.estimators.aa_bp import AABP
from ldl_lit.estimators.aa_knn import AAkNN
from ldl_lit.estimators.base import LDLEstimator
from ldl_lit.estimators.bfgs_lld import BFGSLLD
from ldl_lit.estimators.conformal import ConformalLDL
from ldl_lit.estimators.cos_ldl import COSLDL
from ldl_lit.estimators.edl import EDL
from ldl_lit.estimators.forest import ForestLDL
from ldl_lit.estimators.iis_lld import IISLLD
from ldl_lit.estimators.incomplete import IncompleteMaxEnt
from ldl_lit.estimators.kernel_maxent import KernelMaxEnt
from ldl_lit.estimators.ldl_lrr import LDLLRR
from ldl_lit.estimators.ldl_scl import LDLSCL
from ldl_lit.estimators.ldllc import LDLLC
from ldl_lit.estimators.lineup import paper_methods
from ldl_lit.estimators.mean import MeanDistribution
from ldl_lit.estimators.ordinal import OrdinalMaxEnt
from ldl_lit.estimators.penalized import PenalizedMaxEnt
from ldl_lit.estimators.pt_bayes import PTBayes
from ldl_lit.estimators.pt_svm import PTSVM
from ldl_lit.estimators.recipe import Recipe
from ldl_lit.estimators.stacked import StackedLDL
from ldl_lit.runner import Measure, compare

__version__ = "0.2.0"

__all__ = [
    "AABP",
    "BFGSLLD",
    "COSLDL",
    "EDL",
    "IISLLD",
    "LDLLC",
    "LDLLRR",
    "LDLSCL",
    "PTSVM",
    "AAkNN",
    "ConformalLDL",
    "ForestLDL",
    "IncompleteMaxEnt",
    "KernelMaxEnt",
    "LDLEstimator",
    "MeanDistribution",
    "Measure",
    "OrdinalMaxEnt",
    "PTBayes",
    "PenalizedMaxEnt",
    "Recipe",
    "StackedLDL",
    "compare",
    "datasets",
    "distributions",
    "enhancement",
    "evaluation",
    "metrics",
    "normalize",
    "paper_methods",
    "tables",
    "uncertainty",
]
