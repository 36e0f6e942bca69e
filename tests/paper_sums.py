"""The papers' objectives, sum by sum, sharing no code with the package."""

from math import exp, log, sqrt

import numpy as np


def dot(a, b):
    return sum(x * y for x, y in zip(a, b, strict=True))


def distribution(scores):
    weights = [exp(s - max(scores)) for s in scores]
    return [weight / sum(weights) for weight in weights]


def divergence(d, p):
    return sum(dj * log(dj / pj) for dj, pj in zip(d, p, strict=True) if dj > 0)


def eq7(theta, X, D, lambda1, lambda2, pearson=False, intercept=0):
    loss = sum(
        divergence(d, distribution(theta @ x + intercept)) for x, d in zip(X, D, strict=True)
    )
    term = 0
    for a in theta:
        for b in theta:
            sign = np.sign(np.corrcoef(a, b)[0, 1] if pearson else dot(a, b))
            term += sign * sqrt(dot(a - b, a - b))
    return loss + lambda1 * term + lambda2 * sum(dot(a, a) for a in theta)


def eq10(theta, w, C, X, D, centres, lambdas, mu, weights=None):
    total = lambdas[0] * sum(dot(a, a) for a in theta) + lambdas[1] * sum(dot(a, a) for a in w)
    for i, (x, d, code) in enumerate(zip(X, D, C, strict=True)):
        p = distribution([dot(theta[j], x) + dot(w[j], code) for j in range(len(d))])
        row = divergence(d, p)
        for entry, centre in zip(code, centres, strict=True):
            row += lambdas[2] * entry * dot(p - centre, p - centre) + mu / entry
        total += row * (1 if weights is None else weights[i])
    return total
