"""What an installed ldl_lit must do, with no Jupyter or matplotlib beside it."""

from importlib.resources import files
from importlib.util import find_spec

import ldl_lit
from ldl_lit.tables import ResultTable, load_published

assert "site-packages" in ldl_lit.__file__
assert not any(map(find_spec, ["matplotlib", "IPython", "nbdev"]))
assert (files("ldl_lit") / "py.typed").is_file()

methods = {"COS-LDL": ldl_lit.COSLDL(), "LDL-SCL": ldl_lit.LDLSCL()}
scores = ldl_lit.compare(methods, "Yeast-cold", cv=3, measures=["kl"], progress=False)
table = ResultTable(scores, load_published())
kl = table.summary.set_index("method")["mean"]
assert kl["COS-LDL"] < kl["Mean"] and "[0.0119]" in str(table)
print(table)
