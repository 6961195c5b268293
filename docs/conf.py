"""Sphinx settings. Nothing here needs the network."""

import sys
from importlib import import_module
from pathlib import Path

sys.path[:0] = [str(Path(__file__).parent), str(Path(__file__).parent.parent)]

project = "numgames"
package = import_module(project)
release = package.__version__
extensions = ["sphinx.ext.autodoc", "pictures"]
nitpicky = True
nitpick_ignore_regex = [("py:(exc|class)", "(Type|Value|Runtime)Error")]
exclude_patterns = ["_build"]
autodoc_typehints = "none"
autodoc_member_order = "bysource"
add_module_names = False
toc_object_entries_show_parents = "hide"
html_theme = "furo"
html_title = f"numgames {release}"
html_show_copyright = False

# For its pickles, this class sets __module__ to "numgames". Autodoc needs the defining module to
# find the source order of its methods.
package.PreparedEquation.__module__ = package.PreparedEquation.solve.__module__
