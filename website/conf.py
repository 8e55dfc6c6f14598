"""Sphinx's settings. The source folder is the whole checkout, so a relative link means the same here as on GitHub."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent))

project = html_title = "Regression course"
author = "the regression course authors"
language = "en"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "site_pages", "site_links"]

root_doc = "README"
include_patterns = [
    "README.md",
    "CHANGELOG.md",
    "docs/*.md",
    "notebooks/[0-9][0-9]_*.ipynb",
    "course_lib/data/files/README.md",
    "website/reference.rst",
]
exclude_patterns = [".*", "build"]  # Saves a walk through .venv.

myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 6
nb_execution_mode = "off"
nb_merge_streams = True
# A figure is stored twice. The PNG becomes a file, which a reader can open at full size.
nb_mime_priority_overrides = [("html", "image/png", 0)]

default_role = "literal"
autodoc_typehints = "none"
autodoc_member_order = "bysource"
napoleon_google_docstring = False
napoleon_use_ivar = True
napoleon_use_rtype = False

mathjax_path = "mathjax/tex-svg-full.js"
# The menu's speech options would fetch files from another host. Screen readers still get MathML.
mathjax3_config = {"options": {"enableMenu": False}}

html_theme = "sphinx_book_theme"
html_theme_options = {
    "home_page_in_toc": True,
    "navbar_persistent": [],  # The side bar has the search box already.
    "use_download_button": False,
    "use_fullscreen_button": False,
    "footer_content_items": ["author.html"],
    "pygments_light_style": "github-light-high-contrast",
    "pygments_dark_style": "github-dark-high-contrast",
}
html_context = {"default_mode": "auto"}
html_static_path = ["static"]
html_css_files = ["course.css"]
html_js_files = ["course.js"]
html_copy_source = False
html_domain_indices = False
html_use_index = False
