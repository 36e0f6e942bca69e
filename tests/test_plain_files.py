"""The quick reading of a text file gives what the cell-by-cell reading gives."""

import numpy as np
import pandas as pd
import pytest

from ldl_lit.datasets import read_dataset, texts

LABELS = ["yes", "no"]
USUAL = [["1", "12", "340"], ["0.25", "1.5", "-3e-2"], ["1.234", "2.500"], ["0,25", "1,5"]]
USUAL += [["red", "a b", "NA"], ["3.0", "12.0"], ["TRUE", "FALSE"], ["5%", "10%"]]
ODD = ["", " ", "NA", "nan", "inf", "007", "1.000", "1,234", "1 234", "0.5", "1,5", "-1", " 7 "]
ODD += ['"8"', '"a\nb"', '"', "x", "#N/A", "total", "1_0", "1e3", "true", "9" * 25, "+2", ".5"]


def random_file(rng):
    sep = rng.choice([",", ";", "\t"])
    kinds = [USUAL[k] for k in [*rng.integers(8, size=2), *[rng.choice([0, 0, 0, 2, 3, 5])] * 2]]
    rows = [[str(rng.choice(kind)) for kind in kinds] for _ in range(rng.choice([3, 30]))]
    for _ in range(rng.integers(3)):
        rows[rng.integers(len(rows))][rng.integers(4)] = rng.choice(ODD)
    rows = [[f'"{c}"' if sep in c else c for c in row] for row in rows]
    lines = [sep.join(row) for row in [["a", "b", *LABELS], *rows]]
    if rng.random() < 0.3:
        odd_line = rng.choice(["", "Title", '"Title', sep * 3, sep.join("12345"), f"1{sep}2"])
        lines.insert(rng.choice([0, 1, 3, len(lines)]), odd_line)
    return rng.choice(["\n", "\r\n", "\r"]).join(lines + [""] * rng.integers(3))


def outcome(path, options):
    try:
        data = read_dataset(path, LABELS, **options)
    except ValueError as error:
        return str(error)
    parts = [pd.DataFrame(data[name]) for name in ("data", "target", "totals")]
    return [(part.to_csv(float_format="%.14g"), list(part.dtypes)) for part in parts]


@pytest.mark.parametrize("seed", range(4))
def test_both_readings_agree(seed, tmp_path, monkeypatch):
    rng, path, loaded = np.random.default_rng(seed), tmp_path / "votes.csv", 0
    choices = [{}, {"as_frame": True}, {"as_frame": True, "index": "a"}, {"decimal": ","}]
    for _ in range(60):
        path.write_bytes(random_file(rng).encode())
        options = rng.choice(choices)
        quick = outcome(path, options)
        with monkeypatch.context() as patch:
            patch.setattr(texts, "plain_rows", lambda *arguments: None)
            assert quick == outcome(path, options), (path.read_bytes(), options)
        loaded += not isinstance(quick, str)
    assert loaded > 10


@pytest.mark.parametrize("form", [{}, {"sep": ";", "decimal": ","}, {"sep": "\t"}])
@pytest.mark.parametrize("as_frame", [False, True])
def test_a_clean_file_is_never_read_cell_by_cell(form, as_frame, tmp_path, monkeypatch):
    rng, path = np.random.default_rng(0), tmp_path / "votes.csv"
    table = pd.DataFrame({"name": list("abcdefgh"), "size": rng.random(8), "yes": range(1, 9)})
    table.assign(no=3).to_csv(path, index=False, **form)
    monkeypatch.delattr(texts.TextFile, "as_typed")
    data = read_dataset(path, LABELS, index="name", as_frame=as_frame)
    assert np.ravel(data.data) == pytest.approx(table["size"], rel=1e-14)


@pytest.mark.parametrize("row", [2**17, 2**17 + 1, 140_000])
def test_a_late_slip_in_a_long_file_is_seen(row, tmp_path):
    path, lines = tmp_path / "votes.csv", ["a,b,yes,no"] + ["1.50,2,3,1", "2.5,1,1,1"] * 70_000

    def read(slip, **options):
        path.write_text("\n".join([*lines[:row], slip, *lines[row + 1 :]]))
        return read_dataset(path, LABELS, **options)

    assert np.isnan(read(",1,1,1", as_frame=True).data["a"][row + 1])
    with pytest.raises(ValueError, match=f"row {row + 1} has 5 cells"):
        read("2,5,1,1,1")
