import matplotlib
import pytest
from hypothesis import settings

from ldl_lit import datasets

matplotlib.use("Agg")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture
def planted():
    data = datasets.make_maxent(n=120, q=4, c=3)
    return data.data, data.target
