"""The estimators under test."""

import numpy as np

import ldl_lit as L


def neighbours_alike(theta):
    steps = np.diff(np.eye(len(theta)), axis=0)
    return np.sum((steps @ theta) ** 2), 2 * steps.T @ steps @ theta


class Smooth(L.PenalizedMaxEnt):
    """`PenalizedMaxEnt` with a default for its penalty, so that it is made like the others."""

    def __init__(self, penalty=neighbours_alike, l2="auto"):
        super().__init__(penalty, l2=l2)


MAXENT = [L.BFGSLLD, L.IISLLD, L.COSLDL, L.LDLLC, L.LDLSCL, L.LDLLRR, L.KernelMaxEnt]
POOLED = [L.ForestLDL, L.StackedLDL]
BASELINES = [L.PTBayes, L.PTSVM, L.AAkNN, L.AABP, L.EDL]
LEARNERS = [*MAXENT, *POOLED, *BASELINES, Smooth]
LINEAR = [L.BFGSLLD, L.IISLLD, L.COSLDL, L.LDLLC, L.LDLSCL, L.LDLLRR, L.EDL, Smooth]
ALL = [L.MeanDistribution, *LEARNERS]
