"""What a release says about itself agrees with the package."""

import re
from collections import Counter

import ldl_lit
from tests.course import MODULES, ROOT


def test_the_citation_and_the_changelog_name_the_version():
    assert f"\nversion: {ldl_lit.__version__}\n" in (ROOT / "CITATION.cff").read_text("utf-8")
    assert f"\n## {ldl_lit.__version__}\n" in (ROOT / "CHANGELOG.md").read_text("utf-8")


def test_the_reference_lists_each_public_name_and_module_once():
    reference = (ROOT / "docs" / "api.md").read_text("utf-8")
    listed = Counter(re.findall(r"\.\. auto\w+:: ldl_lit\.(\w+)", reference))
    public = {*ldl_lit.__all__, *MODULES, "plots", "replication"} - {"normalize"}
    assert listed == Counter(public)
