"""Helpers for what `compare` returns."""

import pandas as pd


def assert_same_scores(first, second):
    """Equal in all but the fits' times."""
    timeless = (scores.drop(columns="fit_time") for scores in (first, second))
    pd.testing.assert_frame_equal(*timeless, check_exact=True)
