"""Tables with ids, text, gaps and slips."""

import gzip
import re

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook
from scipy.io import savemat

from ldl_lit.datasets import read_dataset

LABELS = ["yes", "no"]
SURVEY = """Survey of 2026

zip,country,depth,note,yes,no
01001,NA,1.5,"fine, really",3,1
01002,DE,NA,,0,0
01003,DE,2.5,"two
lines",1,1
01004,,,None,,
01005,FR,7,ok,0,8
"""


@pytest.fixture
def write(tmp_path):
    def write(content, name="votes.csv"):
        path = tmp_path / name
        if name.endswith(".xlsx"):
            book = Workbook()
            for row in content:
                book.active.append(row)
            book.save(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


def test_a_frame_keeps_text_gaps_and_row_numbers(write):
    data = read_dataset(write(SURVEY), LABELS, as_frame=True, unlabelled="keep")
    assert data.data.to_dict("list") == {
        "zip": ["01001", "01003", "01005"],
        "country": ["NA", "DE", "FR"],
        "depth": [1.5, 2.5, 7],
        "note": ["fine, really", "two\nlines", "ok"],
    }
    assert data.totals.to_dict() == {4: 4, 6: 2, 8: 8}
    assert data.target["yes"].to_dict() == {4: 0.75, 6: 0.5, 8: 0}
    assert list(data.unlabelled.index) == [5, 7]
    assert data.unlabelled.isna().to_numpy().tolist() == [[0, 0, 1, 1], [0, 1, 1, 0]]


def test_ids_become_the_index(write):
    options = {"as_frame": True, "unlabelled": "keep"}
    data = read_dataset(write(SURVEY), LABELS, index="ZIP", **options)
    assert list(data.unlabelled.index) == ["01002", "01004"] and "zip" not in data.feature_names
    data = read_dataset(
        write(SURVEY.replace("\n0", "\n")), LABELS, index=["zip", "note"], **options
    )
    assert data.target.index[0] == data.data.index[0] == (1001, "fine, really")


def test_rows_without_votes_are_counted_or_kept(write):
    path = write("size,yes,no\n1.5,3,1\n2.7,0,0\n3.1,2,2\n4.9,,\n5.2,1,3\n6.5,NA,0\n")
    with pytest.raises(ValueError, match=r"3 of 6 rows have no votes \(row 3, 5, 7\).*keep"):
        read_dataset(path, LABELS)
    data = read_dataset(path, LABELS, unlabelled="keep")
    assert data.unlabelled.tolist() == [[2.7], [4.9], [6.5]] and data.totals.tolist() == [4, 4, 4]


def test_a_file_may_hold_only_rows_to_predict(write):
    data = read_dataset(write("size,yes,no\n1.5,,\n4,,\n"), LABELS, unlabelled="keep")
    assert data.unlabelled.tolist() == [[1.5], [4]] and data.target.shape == (0, 2)


def test_a_dataframe_keeps_its_types_and_is_left_alone():
    frame = pd.DataFrame(
        {
            "soil": pd.Categorical([3, 1, 3]),
            "day": pd.date_range("2020", periods=3),
            "depth": pd.array([1, None, 4], dtype="Int64"),
            "yes": pd.array([3, None, 1], dtype="Int64"),
            "no": ["1", None, "1"],
        },
        index=list("abc"),
    )
    before = frame.copy()
    data = read_dataset(frame, LABELS, as_frame=True, unlabelled="keep")
    pd.testing.assert_frame_equal(data.data, frame.iloc[[0, 2], :3])
    assert data.target["yes"].to_dict() == {"a": 0.75, "c": 0.5}
    assert read_dataset(frame.dropna(), LABELS, features="depth").data.tolist() == [[1], [4]]
    pd.testing.assert_frame_equal(frame, before)


ROWS = "a,1.5,3,4\nb,2.5,4,5\nc,0.5,1,2\nd,7.5,1,1\n"
HEAD = "name,size,yes,no\n"
SIZE = {"features": ["size"]}


@pytest.mark.parametrize(
    "text, options, message",
    [
        ("size\tyes\tno\n5\t1.234\t987\n3\t456\t2.100\n", {}, "'1.234' could be a decimal"),
        ("size,yes,no\n5,1.234,987\n3,456,2.100\n", {}, "'1.234' could be a decimal"),
        ('size,yes,no\n1.234,3,4\n2.500,4,5\n"1,5",1,2\n', {}, "could be a decimal"),
        ("size;yes;no\n1,234;3;4\n2,500;4;5\n1.5;1;2\n", {}, "'1,234' could be a decimal"),
        ("size\tyes\tno\n0.5\t1.234\t87\n0.7\t2.345\t80\n", {}, "'1.234' could be a decimal"),
        ('size,yes,no\n"52,000",1,9\n"48,500",8,2\n', {"as_frame": True}, "Pass decimal"),
        (
            HEAD + "a,1,1,2\nb,2,3,4\nE Total,3,4,6\nc,5,1,2\nW Total,5,1,2\n",
            SIZE,
            "row 4 .* total",
        ),
        (HEAD + "a,1,10,90\nb,2,30,70\nSubtotal,3,20,80\n" + ROWS, SIZE, "row 4 .* total"),
        (HEAD + "a,1,.1,.9\nb,2,.2,.8\nc,4,.2,.8\nMean,2,.17,.83\n", SIZE, "row 5 .* total"),
        ('size,yes,no,a,b\n1.5,1,2,"hi\n2.5,3,4,bye"\n3,2,2,k,z\n', SIZE, "row 2 .* swallow"),
        (HEAD + "Total,12,9,12\n" + ROWS, SIZE, "row 2 looks like a total"),
        (HEAD + ROWS + "North subtotal,3,9,12\n" + ROWS, SIZE, "row 6 looks like a total"),
        (HEAD + ROWS + "Average,3,2.25,3\n", SIZE, "row 6 looks like a total"),
        (HEAD + ROWS + "Gesamt,3,9,12\n", SIZE, "row 6 looks like a total"),
        ("size,yes,no\n1,.7,.3\n5,6.0,.4\n3,.5,.5\n9,.4,.6\n", {}, "sum to 6.4 in row 3"),
        ("size,yes,no\n1,70,30\n5,60,40\n3,5,50\n9,40,60\n", {}, "sum to 55 in row 4"),
        ("a,yes,no,other\n9,.5,.2,.3\n4,.4,.1,.5\n7,.3,.1,.6\n", {}, r"with \['other'\]"),
        ("a,yes,no,b,c\n900,50,20,10,20\n400,40,10,45,5\n700,30,10,20,40\n", {}, r"\['b', 'c'\]"),
        ("name,yes,no\nfirst,3,1\nsecond,0,4\n", {}, "No column is a feature"),
        ("yes,no\n3,1\n", {}, "no column is a feature"),
        ("soil,yes,no\nloam,3,1\npeat,0,4\n", {"features": "soil"}, "as_frame=True keeps text"),
        ("size,yes,no\n,3,1\n2,0,4\n", {}, "row 2, column 'size' is empty.*as_frame=True"),
        ("size,yes,no\n1,3,1\n2,0,4\n3 kg,1,1\n", {"as_frame": True}, "row 4.*'3 kg'"),
        ("userId,a,yes,no\n19,x,3,1\n2,y,0,4\n", {"as_frame": True}, "id.*index="),
        ("0.5,5,0,0\n1.5,1,2,3\n2.5,0,4,1\n", {"labels": [1, 2, 3]}, "row 2 .* not a header"),
        ("name,a,b\nann,3,4\nbob,1,2\ncy,0,4\n", {"labels": [1, 2]}, "row 3 .* not a header"),
    ],
)
def test_slips_are_refused_with_the_cause(write, text, options, message):
    with pytest.raises(ValueError, match=message):
        read_dataset(write(text), **{"labels": LABELS} | options)


@pytest.mark.parametrize(
    "text",
    [
        "size,yes,no\n1.5,1,0\n2.5,0,1\n3.5,1,0\n4.5,2,1\n",
        HEAD + ROWS + "average,4.5,2,2\n",
        HEAD + "total,4.5,2,2\n" + ROWS + "total,4.5,7,2\n",
        HEAD + "Up,1,1,2\nHer,2,2,1\nMean Girls,5,3,3\nTotal Recall,7,3,3\n",
        "yes,no,size\n1,2,5.5,\n3,4,6.5,\n",
        HEAD + ROWS + "Sum 41,4.5,3,2\n",
        "size,yes,no\n1.234,1,0\n2.500,0,1\n3,1,0\n4.125,5,3\n",
        "size,yes,no\n1,.33,.66\n5,.6,.4\n3,.5,.51\n9,.4,.6\n",
    ],
)
def test_honest_rows_are_not_taken_for_slips(write, text):
    assert len(read_dataset(write(text), LABELS, **SIZE).data) == text.count("\n") - 1


def test_trust_is_the_way_round_a_false_alarm(write):
    path = write("size,yes,no\n1,70,30\n5,60,40\n3,5,50\n9,40,60\n2,175,180\n")
    with pytest.raises(ValueError, match="trust=True"):
        read_dataset(path, LABELS)
    assert read_dataset(path, LABELS, trust=True).totals.tolist() == [100, 100, 55, 100, 355]


def test_a_dotted_date_says_nothing_about_decimals(write):
    path = write("day;size;yes;no\n01.02.2020;1,5;1.200;400\n03.04.2020;2,5;2.345;800\n")
    data = read_dataset(path, LABELS, as_frame=True)
    assert data.totals.tolist() == [1600, 3145] and data.data["size"].tolist() == [1.5, 2.5]


def test_cells_and_headings_of_several_lines(write):
    path = write('"size\n(cm)",text,yes,no\n1.5,"Flat 2, 14, High St,\nEly, UK",1,2\n4,foo,3,4\n')
    assert read_dataset(path, LABELS, features="size (cm)").data.tolist() == [[1.5], [4]]


def test_a_workbook_with_short_rows(write):
    path = write([["size", *LABELS, "note"], [1.5, 3, 4], [], [2, 1, 1, "x"], [7]], "a.xlsx")
    data = read_dataset(path, LABELS, as_frame=True, unlabelled="keep")
    assert list(data.data.index) == [2, 4] and list(data.unlabelled.index) == [5]


STRAY = 'size|yes|no|text\n4|1|3|fine\n9|2|3|"so good\n5|3|3|dull\n7|4|1|{}\n'
R_ROWS = '"size" "yes" "no"\n"1" 4 1 3\n"2" 9 2 3\n"3" 5 3 3\n"4" 7 4 1\n'


@pytest.mark.parametrize(
    "content, name",
    [
        (STRAY.format('the "best" day').replace("|", "\t"), "a.tsv"),
        (STRAY.format('5 inch"').replace("|", ","), "a.csv"),
        ("Title\n\n" + STRAY.format("never closed"), "a.txt"),
        (R_ROWS.replace(" ", "\t"), "a.tsv"),
        (R_ROWS, "a.txt"),
        (gzip.compress(b"size,yes,no\n4,1,3\n9,2,3\n5,3,3\n7,4,1\n"), "a.csv.gz"),
        (gzip.compress(R_ROWS.replace(" ", "\t").encode()), "a.tsv.gz"),
    ],
    ids=range(7),
)
def test_the_line_of_pandas_in_a_refusal_works(write, content, name):
    with pytest.raises(ValueError) as refusal:
        read_dataset(write(content, name), LABELS, **SIZE)
    frame = eval(re.search(r"pd\.read_csv\(.*\)", str(refusal.value))[0])
    assert read_dataset(frame, LABELS, **SIZE).data.ravel().tolist() == [4, 9, 5, 7]


def test_so_does_the_one_for_a_row_per_vote(write):
    path = write("item,size,vote\na,1.5,yes\na,1.5,no\na,1.5,yes\nb,,no\nc,4,\n")
    with pytest.raises(ValueError) as refusal:
        read_dataset(path, LABELS)
    names = {
        "pd": pd,
        "table": pd.read_csv(path),
        "ID": "item",
        "FEATURES": ["size"],
        "LABEL": "vote",
    }
    frame = eval(re.search(r"pd\.get_dummies.*", str(refusal.value))[0], names)
    data = read_dataset(frame, LABELS, index="item", as_frame=True, unlabelled="keep")
    assert data.totals.to_dict() == {"a": 3, "b": 1} and list(data.unlabelled.index) == ["c"]


@pytest.mark.parametrize("as_frame", [False, True])
@pytest.mark.parametrize("row", [["#N/A"] * 3, ["#DIV/0!", 1, 1]])
def test_a_spreadsheets_error_is_named(write, row, as_frame):
    path = write([["size", *LABELS], [1.5, 3, 4], row, [2, 1, 1]], "a.xlsx")
    with pytest.raises(ValueError, match=f"row 3, column .* holds '{row[0]}'"):
        read_dataset(path, LABELS, as_frame=as_frame, unlabelled="keep")


def test_true_and_false_are_one_and_zero(write):
    book = write([["major", *LABELS], [True, 3, 4], [False, 1, 1]], "a.xlsx")
    for source in [book, pd.read_excel(book), write("major,yes,no\nTRUE,3,4\nFalse,1,1\n")]:
        assert read_dataset(source, LABELS).data.tolist() == [[1], [0]]


@pytest.mark.parametrize("votes", [1, [3, 9, 4, 7, 20]])
def test_transposed_matrices_are_questioned(tmp_path, votes):
    shares = np.array([0.9, 0.7, 0.5, 0.3, 0.2])
    variables = {"features": np.ones((2, 5)), "labels": np.array([shares, 1 - shares]) * votes}
    savemat(tmp_path / "a.mat", variables)
    with pytest.raises(ValueError, match="transposed"):
        read_dataset(tmp_path / "a.mat")


def test_15000_columns(write):
    frame = pd.DataFrame(np.full((3, 15_000), 0.5)).add_prefix("feature_").assign(yes=1, no=2)
    assert read_dataset(write(frame.to_csv(sep="\t", index=False)), LABELS).data.shape == (
        3,
        15_000,
    )
