import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.io import savemat

from ldl_lit.datasets import read_dataset

CLEAN = "size,höhe,yes,no\n1.5,2,3,1\n-2,0.25,0,8\n7,1200,5,5\n"
X, D = np.array([[1.5, 2], [-2, 0.25], [7, 1200]]), np.array([[0.75, 0.25], [0, 1], [0.5, 0.5]])
FRAME = pd.DataFrame(np.c_[X, 4 * D], columns=["size", "höhe", "yes", "no"])


@pytest.fixture
def read(tmp_path):
    def read(content, labels=("yes", "no"), **options):
        (path := tmp_path / "votes.csv").write_bytes(
            content.encode() if isinstance(content, str) else content
        )
        return read_dataset(path, labels, **options)

    return read


def assert_clean(data):
    assert (data.data.toarray() if sparse.issparse(data.data) else data.data) == pytest.approx(X)
    assert data.target == pytest.approx(D)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
        CLEAN.replace(",", " , ").replace("yes", "YES").replace("-", "\u2212"),
        'A "survey\n\n' + CLEAN.replace("\n", ",\n\n") + ",,,,\n",
        CLEAN.replace("1200", '"1,200"'),
        CLEAN.replace("1200", "1\u00a0200"),
        "size,höhe,yes,no\n1.5,2,75%,25%\n-2,0.25,0,100%\n7,1200,50 %,50%\n",
    ],
)
def test_files_as_people_save_them(read, text):
    data = read(text)
    assert_clean(data)
    assert data.feature_names == ["size", "höhe"] and data.name == "votes"


@pytest.mark.parametrize(
    "content, message",
    [
        (CLEAN.replace("0,8", ",8"), "row 3, column 'yes' is empty"),
        (CLEAN.replace("0,8", "n/a,8"), "row 3, column 'yes' holds 'n/a'"),
        (CLEAN.replace("0,8", "-1,8"), "row 3.*negative"),
        (CLEAN.replace("0,8", "0,0"), r"1 of 3 rows have no votes \(row 3\)"),
        (CLEAN.replace("3,1", "75%,25"), "no % sign"),
        (CLEAN.replace("0,8", "0,8,9"), "row 3 has 5 cells"),
        (CLEAN.replace("höhe", "size"), "2 columns called 'size'"),
        (CLEAN.replace("höhe", "userId"), r"'userId' looks like an id.*features=\['size'\]"),
        (CLEAN.replace("no", "nay"), r"label columns \['no'\]"),
        (CLEAN + "6.5,1202.25,8,14\n", "row 5 looks like a total"),
        (FRAME.to_csv(), "'Unnamed: 0' looks like an id"),
        (FRAME.assign(town="Ely").to_csv(index=False), "'town' holds no numbers"),
        (
            "gene,a,yes,no\n" + "".join(f"{k},7,1,2\n" for k in range(3, 9)),
            "'gene' looks like an id",
        ),
        ("a;yes;no\n1;1.200;900\n", "could be a decimal"),
        ('a,yes,no\n1,"1,200",900\n', "Pass decimal"),
        (CLEAN.encode("cp1252"), "encoding="),
        (CLEAN.encode("utf-16"), "encoding="),
        ("a,yes,no\n", "no rows"),
        ("", "no row names"),
    ],
)
def test_doubtful_files_are_refused_with_the_cause(read, content, message):
    with pytest.raises(ValueError, match="votes.csv: .*" + message):
        read(content)


def test_options_settle_the_doubts(read):
    assert_clean(read(CLEAN.encode("cp1252"), encoding="cp1252"))
    assert_clean(read(FRAME.assign(town="Ely").to_csv(), features=["size", "höhe"]))
    assert read("a;yes;no\n1;1.200;400\n", decimal=",").target[0, 0] == 0.75
    assert read("a,1,2\n9,3,1\n", labels=[2, 1]).target.tolist() == [[0.25, 0.75]]


def test_workbooks(tmp_path):
    def write(*sheets):
        with pd.ExcelWriter(tmp_path / "votes.xlsx") as book:
            pd.DataFrame(["read me"]).to_excel(book, sheet_name="notes")
            for sheet in sheets:
                FRAME.to_excel(book, sheet_name=sheet, index=False, startrow=2, startcol=1)
        return tmp_path / "votes.xlsx"

    assert_clean(read_dataset(write("May"), ["yes", "no"]))
    with pytest.raises(ValueError, match="sheet="):
        read_dataset(write("May", "June"), ["yes", "no"])
    assert_clean(read_dataset(write("May", "June"), ["yes", "no"], sheet="June"))


@pytest.mark.parametrize("form", [np.asarray, sparse.csc_array])
def test_matlab_files(tmp_path, form):
    savemat(path := tmp_path / "a.mat", {"features": form(X), "labels": form(100 * D), "T": D.T})
    assert_clean(read_dataset(path))
    assert sparse.issparse(read_dataset(path).data) == (form is not np.asarray)
    for labels, message in [("T", "one row per example"), ("Y", "no variable 'Y'")]:
        with pytest.raises(ValueError, match=message):
            read_dataset(path, labels)


def test_matlab_v73_is_refused_with_the_way_out(tmp_path):
    (tmp_path / "new.mat").write_bytes(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM" + bytes(400))
    with pytest.raises(ValueError, match="-v7"):
        read_dataset(tmp_path / "new.mat")


def test_npz_files_are_never_unpickled(tmp_path):
    np.savez(path := tmp_path / "a.npz", X=X, yes=D[:, 0], no=D[:, 1], labels=D.astype(object))
    assert_clean(read_dataset(path, ["yes", "no"], features="X"))
    with pytest.raises(ValueError, match="allow_pickle=False"):
        read_dataset(path, features="X")
