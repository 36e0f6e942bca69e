"""The notebook "Your own data" survives other tables, with only its one cell changed."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from tests.course import ROOT, sources

CELLS = sources(ROOT / "notebooks" / "extras" / "your_own_data.ipynb", "code")


def table(n, c=2, **columns):
    rng = np.random.default_rng(0)
    votes = pd.DataFrame(rng.multinomial(9, np.full(c, 1 / c), n)).add_prefix("label ")
    return pd.DataFrame(columns, index=range(n)).join(votes)


def awkward():
    rng = np.random.default_rng(1)
    frame = table(
        60,
        code=[f"=A{k}" for k in range(60)],
        day=pd.date_range("2020", periods=60),
        kind=pd.Categorical(rng.choice(["$a", "b_$", None], 60)),
        flag=rng.random(60) < 0.5,
        count=pd.array([None, *rng.integers(9, size=59)], dtype="Int64"),
        nothing=np.nan,
        team=rng.integers(2, size=60),
        remark=[None, *(f"this is remark {k}" for k in range(59))],
    )
    frame.iloc[50:, -2:] = 0
    return frame


TABLES = {
    "six rows of numbers": (table(6, depth=[1.5, 3, 2, 8, 5, 4]), {}),
    "one category, many labels": (table(40, 30, soil=["loam", "peat"] * 20), {}),
    "only text": (table(40, said=[f"word {k} of many" for k in range(40)]), {}),
    "numbered columns": (table(30).join(pd.DataFrame(np.eye(30)[:, :3] / 2)), {}),
    "a group that looks like an id": (
        table(30, a=np.sqrt(range(30)), pupil_id=[1, 2, 3] * 10),
        {"GROUP": "Pupil_ID"},
    ),
    "one group": (table(30, a=np.sqrt(range(30)), site="Ely"), {"GROUP": "site", "FEATURES": "a"}),
    "awkward": (awkward(), {"ID": "code"}),
    "two groups": (awkward(), {"ID": ["code", "day"], "GROUP": "team", "FEATURES": ["flag"]}),
}


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("as_file", [False, True])
def test_another_table_runs_to_the_end(name, as_file, tmp_path, monkeypatch):
    frame, settings = TABLES[name]
    labels = [column for column in frame if str(column).startswith("label ")]
    frame.to_csv(path := tmp_path / "mine.csv", index=False)
    given = {"SOURCE": path if as_file else frame, "LABELS": labels, "FOLDER": tmp_path / "out"}
    namespace = {}
    monkeypatch.setattr(plt, "show", lambda: (plt.gcf().canvas.draw(), plt.close()))
    for cell in CELLS:
        exec(cell, namespace)
        if cell.startswith("SOURCE = "):
            namespace |= {"ID": None, "GROUP": None} | given | settings
    assert not namespace["is_example"]
    written = pd.read_csv(next((tmp_path / "out").glob("*_predictions.csv")))
    assert len(written) == (frame[labels].sum(axis=1) == 0).sum()
    if name == "awkward":
        assert "day" in namespace["numbers"] and namespace["texts"] == ["remark"]
    if "ID" in settings:
        assert written["code"][0] == "'=A50"
        assert written[labels].sum(axis=1).to_numpy() == pytest.approx(1)
