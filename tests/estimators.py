"""The estimators under test."""

import ldl_lit as L

SAFE = [L.BFGSLLD, L.IISLLD, L.COSLDL, L.LDLLC, L.LDLSCL, L.KernelMaxEnt]
ALL = [L.MeanDistribution, *SAFE, L.PTBayes, L.PTSVM, L.AAkNN, L.AABP, L.EDL]
