"""Tests over several data sets, and the tables that print them."""

import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from ldl_lit.evaluation import friedman, holm, mean_losses, wilcoxon_holm, win_tie_loss
from ldl_lit.metrics import MEASURES
from ldl_lit.tables import PaperTable, ResultTable

NASTY = r"[λ] *=a_b|<i>$\nope$ & 5% {é}~^#"
LEADS = {"worse": [0.1] * 8, "mixed": [0.1] * 3 + [1e-5, -1e-5, 2e-5] + [-0.2] * 2, "twin": [0] * 8}


def made_up(measure="kl"):
    """Ours on eight sets, and rivals that it leads by known amounts, with noise of mean 0."""
    sign, noise = -1 if measure == "cosine" else 1, [0.01, -0.01, 0.02, -0.02]
    return pd.DataFrame(
        {
            "dataset": f"set {k}",
            "method": method,
            "split": split,
            "measure": measure,
            "value": 0.5 + sign * (lead * (1 + k / 50) + bool(lead) * noise[split]),
            "n_train": 80,
            "n_test": 20,
        }
        for method, leads in {"ours": [0] * 8, **LEADS}.items()
        for k, lead in enumerate(leads)
        for split in range(4)
    )


def test_holm_rejects_what_its_stepwise_rule_rejects():
    rng = np.random.default_rng(0)
    for p in (rng.random((50, 5)) ** 4).round(3):
        passes = np.sort(p) <= 0.05 / np.arange(5, 0, -1)
        assert set(p[holm(pd.Series(p)) <= 0.05]) == set(np.sort(p)[np.cumprod(passes) > 0])
    assert holm(pd.Series([0.3, np.nan, 0.6, 0.01])).tolist() == pytest.approx(
        [0.6, np.nan, 0.6, 0.03], nan_ok=True
    )


@pytest.mark.parametrize("measure", ["kl", "cosine"])
def test_counts_and_p_values_follow_the_measures_direction(measure):
    scores = made_up(measure)
    assert win_tie_loss(scores, "ours", measure).to_numpy().tolist() == [
        [8, 0, 0],
        [3, 3, 2],
        [0, 8, 0],
    ]
    tests, means = wilcoxon_holm(scores, "ours", measure), mean_losses(scores, measure)
    assert tests.loc["worse"].tolist() == [8, 0, 2 / 2**8, 3 * 2 / 2**8]
    assert tests.loc["mixed", "p"] == stats.wilcoxon(means["ours"], means["mixed"]).pvalue
    assert tests.loc["twin"].tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize("measure", ["kl", "cosine"])
def test_the_table_shows_marks_ranks_and_tests(measure):
    table = PaperTable(made_up(measure), measure, "ours", decimals=1, std=False)
    lines = table.to_markdown().splitlines()
    assert [line.count("•") for line in lines[2:10]] == [2, 2, 2, 1, 1, 1, 1, 1]
    assert [line.count("◦") for line in lines[2:10]] == [0] * 6 + [1, 1]
    assert lines[10:13] == [
        "| Mean rank | 1.88 | 3.81 | 2.44 | 1.88 |",
        "| Win/tie/loss |  | 8/0/0 | 3/3/2 | 0/8/0 |",
        "| Wilcoxon-Holm p |  | 0.023 | 1.000 | 1.000 |",
    ]
    assert table.mean_ranks.to_dict() == friedman(made_up(measure), measure).ranks.to_dict()
    assert "8/0/0" in repr(table) and "8/0/0" in table._repr_html_() and "outcome" in table.to_csv()


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_a_failed_or_infinite_fit_is_last_and_is_not_tested(value):
    scores = made_up()
    scores.loc[scores.eval("method == 'twin' and dataset == 'set 0'"), "value"] = value
    table = PaperTable(scores, method="ours")
    assert table.tests.loc["twin", ["wins", "ties", "losses"]].tolist() == [0, 7, 0]
    assert np.isnan(table.tests.loc["twin", "p_holm"]) == np.isnan(value)
    assert "ranks last" in table.to_latex()
    assert table.mean_ranks["twin"] > table.mean_ranks["ours"]


def test_one_data_set_and_bad_requests():
    one = made_up().query("dataset == 'set 0'")
    assert "Wilcoxon" not in repr(PaperTable(one, method="ours"))
    assert "Win" not in repr(PaperTable(one.query("split == 0")))
    for arguments, message in [
        ((one, "kl", "mine"), "no method 'mine'.*ours"),
        ((one, "KL"), "no measure"),
        ((one.query("split == 0"), "kl", "ours"), "two splits"),
    ]:
        with pytest.raises(ValueError, match=message):
            PaperTable(*arguments)


def test_latex_has_proper_signs_in_numbers_alone():
    scores = made_up().replace({"twin": "inf-1"})
    scores["value"] = scores["value"].mask(scores["method"] == "worse", np.inf) - 1
    for text in (ResultTable(scores).to_latex(), PaperTable(scores).to_latex()):
        assert all(part in text for part in ["$-$0.5000", r"$\infty$", "inf-1"])


def nasty_tables():
    scores = pd.concat(map(made_up, [*MEASURES, NASTY])).replace({"ours": NASTY, "set 1": NASTY})
    return ResultTable(scores), PaperTable(scores, NASTY, NASTY)


def test_latex_has_booktabs_rules_and_proper_headings():
    long, paper = nasty_tables()
    assert r"Data set & Method & Euclidean $\downarrow$ & Sørensen" in long.to_latex()
    for text in (long.to_latex(), paper.to_latex()):
        assert text.count(r"\toprule") == text.count(r"\bottomrule") == 1 and r"\hline" not in text
        assert r"\nope" not in text
    assert "<i>" not in paper._repr_html_()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles(tmp_path):
    body = "\n".join(table.to_latex() for table in nasty_tables())
    preamble = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "paper.tex").write_text(f"{preamble}\n{body}\\end{{document}}", "utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert result.returncode == 0, result.stdout.decode(errors="replace")[-2000:]
