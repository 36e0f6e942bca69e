"""The variants and controls that run beside `paper_methods`, by their names in the scores."""

from functools import partial
from typing import Any

from sklearn.model_selection import GridSearchCV, KFold

from ldl_lit.correlation import DISTANCES
from ldl_lit.estimators.cos_ldl import COSLDL
from ldl_lit.estimators.edl import EDL, XI2_PER_L2
from ldl_lit.estimators.ldl_scl import LDLSCL
from ldl_lit.estimators.ldllc import LDLLC
from ldl_lit.estimators.lineup import paper_methods
from ldl_lit.estimators.recipe import Recipe
from ldl_lit.recipes import after, authors_ldl_scl, toolbox_bayes, toolbox_iis, toolbox_network
from ldl_lit.replication.adapters import WatchSigns

RIDGES = [30, 100, 300, 1000]
TERM_WEIGHTS = [0.003, 0.03, 0.3]
CLUSTERS = [2, 5, 10]
SWEPT: dict[str, list[float]] = {
    "lambda1": [10.0**power for power in range(-4, 4)],
    "lambda2": [10.0**power for power in range(-4, 4)],
    "lambda3": [10.0**power for power in range(-4, 4)],
    "m": list(range(0, 15, 2)),
}


def _published(name: str, **changes: Any) -> Any:
    return paper_methods()[name].set_params(**changes)


def _authors(**settings: Any) -> Recipe:
    return Recipe(partial(authors_ldl_scl, **settings))


def _search(estimator: Any, **grid: Any) -> GridSearchCV:
    folds = KFold(3, shuffle=True, random_state=0)
    return GridSearchCV(estimator, grid, cv=folds, error_score="raise")


def controls() -> dict[str, Any]:
    """At the published settings: both readings of COS-LDL, its distances, and each idea left out.

    Under Eq. 7's reading many fits cannot leave the identity, so those start from the ridge fit.
    """
    eq7 = {"lambda1": 0.1, "lambda2": 0.01}
    free = eq7 | {"init": "ridge"}
    correlated = {
        "COS-LDL": _published("COS-LDL"),
        "LDLLC": _published("LDLLC"),
        **{name: _published("COS-LDL", distance=name) for name in DISTANCES if name != "euclidean"},
        "COS-LDL (Eq. 7)": _published("COS-LDL", **free),
        "LDLLC (Eq. 7)": _published("LDLLC", **free),
        "inner_product (Eq. 7)": _published("COS-LDL", distance="inner_product", **free),
        "COS-LDL (Eq. 7, identity)": _published("COS-LDL", **eq7),
    }
    return {name: WatchSigns(method) for name, method in correlated.items()} | {
        "No term": _published("COS-LDL", lambda1=0),
        "No term (Eq. 7)": _published("COS-LDL", **free | {"lambda1": 0}),
        "No codes": _published("LDL-SCL", m=0),
        "No codes (authors' steps)": _authors(m=0),
    }


def tuned_methods() -> dict[str, Any]:
    """Each idea and its control with standardised features, an intercept and one grid of ridges.

    Three-fold cross-validation on the training rows chooses the ridge and the idea's own setting.
    """
    both = {"lambda2": RIDGES, "lambda1": TERM_WEIGHTS}
    return {
        "COS-LDL (tuned)": WatchSigns(_search(COSLDL(), **both)),
        "LDLLC (tuned)": WatchSigns(_search(LDLLC(), **both)),
        "inner_product (tuned)": WatchSigns(_search(COSLDL(distance="inner_product"), **both)),
        "No term (tuned)": _search(COSLDL(lambda1=0), lambda2=RIDGES),
        "LDL-SCL (tuned)": _search(LDLSCL(), lambda1=RIDGES, m=CLUSTERS),
        "No codes (tuned)": _search(LDLSCL(m=0), lambda1=RIDGES),
        "EDL (tuned)": _search(EDL(calibrate=False), xi2=[XI2_PER_L2 * l2 for l2 in RIDGES]),
    }


def original_recipes() -> dict[str, Any]:
    """IIS-LLD and PT-Bayes as the toolbox runs them, and LDL-SCL as its authors' script does."""
    return {
        "IIS-LLD (toolbox)": Recipe(partial(after, 50, toolbox_iis)),
        "PT-Bayes (toolbox)": Recipe(toolbox_bayes),
        "LDL-SCL (authors' steps)": _authors(),
    }


def slow_recipes() -> dict[str, Any]:
    """AA-BP as the toolbox runs it, which takes seconds a fit."""
    return {"AA-BP (toolbox)": Recipe(partial(after, 6000, toolbox_network))}


def swept_name(parameter: str, value: float, steps: str) -> str:
    """The name of one point of `sweeps`."""
    return f"{parameter} = {value:g} ({steps})"


def sweeps() -> dict[str, Any]:
    """LDL-SCL's Figures 2 and 3. Ours take Newton steps: plain ones crawl at large weights."""
    ours = partial(_published, "LDL-SCL", solver="newton")
    ways: dict[str, Any] = {"our steps": ours, "authors' steps": _authors}
    return {
        swept_name(parameter, value, steps): make(**{parameter: value})
        for steps, make in ways.items()
        for parameter, values in SWEPT.items()
        for value in values
    }
