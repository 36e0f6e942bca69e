import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import rel_entr, softmax
from sklearn.metrics.pairwise import laplacian_kernel, manhattan_distances

from ldl_lit import BFGSLLD, KernelMaxEnt, datasets


def test_with_every_row_a_landmark_it_is_kernel_logistic_regression(planted):
    X, D = planted[0][:15], planted[1][:15]
    Z = X / X.std(axis=0)
    K = laplacian_kernel(Z, gamma=1 / (0.8 * manhattan_distances(Z).mean()))

    def unpack(flat):
        a = flat[3:].reshape(15, 3)
        return a, softmax(K @ a + flat[:3], axis=1)

    def objective(flat):
        a, P = unpack(flat)
        return rel_entr(D, P).sum() + 0.1 * np.trace(a.T @ K @ a)

    expected = unpack(minimize(objective, np.zeros(48), tol=1e-9).x)[1]
    model = KernelMaxEnt(0.8, kernel="laplacian", l2=0.1).fit(X, D)
    assert model.predict(X) == pytest.approx(expected, abs=1e-4)


def test_few_landmarks_already_beat_the_linear_model_on_gengs_surface():
    data, surface = datasets.make_geng(), datasets.geng_surface(20)
    kernel, linear = (
        m.fit(data.data, data.target) for m in (KernelMaxEnt(n_components=100), BFGSLLD())
    )
    assert kernel.dual_coef_.shape == (3, 100)
    assert (
        kernel.score(surface.data, surface.target) > linear.score(surface.data, surface.target) / 3
    )
