import io

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from ldl_lit import plots
from ldl_lit.tables import ResultTable, impossible_cells, load_published

NASTY = r"=a_b|<i>$\nope$ & 5%"


def scores(name="A", values=(0.1, 0.3)):
    return pd.DataFrame(
        {"dataset": "toy", "method": method, "split": split, "measure": measure, "value": value}
        for method, row in [(name, values), ("Mean", (0.4, 0.4))]
        for measure in ("kl", "fidelity")
        for split, value in enumerate(row)
    )


def test_cells_ranks_and_bold_follow_the_measures_direction():
    published = pd.DataFrame(
        [{"dataset": "toy", "method": "A", "measure": "kl", "mean": 0.25, "broken": "sum"}]
    )
    lines = ResultTable(scores(), published, decimals=2).to_markdown().splitlines()
    assert lines[2] == r"| toy | A | **0.20 ± 0.14 (1)** \[0.25†\] | 0.20 ± 0.14 (2) |"
    assert lines[3] == "| toy | Mean | 0.40 ± 0.00 (2) | **0.40 ± 0.00 (1)** |"


def test_an_infinite_score_is_shown_as_such():
    assert "inf (2)" in repr(ResultTable(scores(values=(0.1, np.inf))))


def test_rounding_is_a_tie_and_infinity_never_wins():
    assert list(ResultTable(scores(values=(0.4, 0.4 + 2e-16))).summary["rank"]) == [1] * 4
    text = ResultTable(scores().query("measure == 'kl'").assign(value=np.inf)).to_markdown()
    assert text.count("| inf |") == 2 and "**" not in text


def test_names_stay_text(tmp_path):
    table = ResultTable(scores(NASTY))
    table.save(tmp_path / "t")
    assert r"=a\_b\|\<i\>\$\\nope\$ \& 5%" in (tmp_path / "t.md").read_text("utf-8")
    latex = r"=a\_b\textbar{}\textless{}i\textgreater{}\$\textbackslash{}nope\$ \& 5\%"
    assert latex in (tmp_path / "t.tex").read_text("utf-8")
    assert pd.read_csv(tmp_path / "t.csv").loc[0, ["method", "mean"]].tolist() == ["'" + NASTY, 0.2]
    assert "&lt;i&gt;" in table._repr_html_() and "<i>" not in table._repr_html_()


def test_names_stay_text_in_figures():
    plots.score_bars(scores(NASTY), "toy", "kl")
    plt.savefig(io.BytesIO())  # would raise on \nope, were it read as mathematics
    plots.bars(ax := plots.panels(), [NASTY], {"_hidden": [1], NASTY: [2]})
    plt.savefig(io.BytesIO())
    assert len(ax.get_legend().get_texts()) == 2
    plt.close("all")


def test_the_audit_of_the_published_tables():
    cells = impossible_cells(load_published()).set_index(["dataset", "method", "measure"])
    assert cells.loc[("Yeast_alpha", "COS-LDL", "euclidean"), "mean"] == 0.0231
    assert (
        cells.loc[("Yeast_alpha", "BFGS-LLD", "intersection"), "broken"] == "sum"
    )  # .0408 + .9574
    assert cells.loc[("Yeast_alpha", "AA-BP", "kl"), "broken"] == "Pinsker"
    assert (
        cells.loc[("Yeast_alpha", "EDL", "sorensen"), "broken"] == ""
    )  # .0429 + .9570 is rounding
    with pytest.raises(ValueError, match="Unknown source"):
        load_published("other")


def test_a_view_is_one_measure_or_one_set():
    table = ResultTable(pd.concat([scores(NASTY), scores().assign(dataset="other")]), decimals=2)
    lines = table.view(measure="kl").to_markdown().splitlines()
    assert lines[0] == "| kl ↓ | toy | other |"
    assert lines[2].startswith(r"| =a\_b\|") and lines[2].endswith("| **0.20 ± 0.14 (1)** |  |")
    assert table.view(dataset="other").to_markdown().startswith("| other | kl ↓ | fidelity ↑ |")
    with pytest.raises(ValueError, match="no measure 'KL'.*kl"):
        table.view(measure="KL")
    with pytest.raises(ValueError, match="either"):
        table.view()
