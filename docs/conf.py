"""The book. `make book` reads the repository's root, so that notebooks and docs link up."""

project = "ldl_lit"
root_doc = "docs/index"
include_patterns = ["CHANGELOG.md", "docs/*.md", "notebooks/*.ipynb", "notebooks/extras/*.ipynb"]
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx.ext.viewcode"]

nb_execution_mode = "off"  # the stored outputs are the tested ones
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3

default_role = "code"
autodoc_default_options = {"members": True, "exclude-members": "set_fit_request,set_score_request"}
autodoc_member_order = "bysource"
autodoc_typehints = "none"
napoleon_google_docstring = False
napoleon_use_param = False
napoleon_custom_sections = [("Attributes", "params_style")]
strip_signature_backslash = True  # without this, coef_ loses its underscore

html_theme = "sphinx_book_theme"
html_title = "Label distribution learning"
html_static_path = html_css_files = ["book.css"]
html_theme_options = {"use_download_button": False, "navbar_persistent": []}
