"""Settings for the API reference: `sphinx-build -W docs/api build/api`."""

project = "regionkit"
extensions = ["sphinx.ext.autodoc", "sphinx.ext.napoleon"]
default_role = "code"
html_theme = "furo"

autodoc_default_options = {"members": True}
autodoc_typehints = "none"
napoleon_google_docstring = False
napoleon_use_ivar = True
