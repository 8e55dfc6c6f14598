"""A Sphinx extension that follows JupyterLab's heading links, and checks every link of the finished site."""

from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup
from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx
from sphinx.util import logging


def follow_lesson_anchors(app: Sphinx, doctree: nodes.document) -> None:
    """Turn ``#Why-does-it-work?``, JupyterLab's name for a heading, into Sphinx's ``#why-does-it-work``."""
    for link in doctree.findall(pending_xref):
        within_page = link["reftype"] == "myst" and not link["refdomain"] and not link.get("myst_link_uri")
        if within_page and app.env.docname.startswith("notebooks/"):
            link.attributes.update(refdomain="doc", reftarget=app.env.docname, reftargetid=link["reftarget"])
        if link["reftarget"].startswith("notebooks/") and link.get("reftargetid"):
            link["reftargetid"] = nodes.make_id(link["reftargetid"])


def link_faults(site: Path) -> Iterator[str]:
    """Find each link to a missing file or anchor, raw HTML included, and each file loaded from another host."""
    pages = {path.resolve(): BeautifulSoup(path.read_bytes(), "html.parser") for path in site.rglob("*.html")}
    anchors = {path: {"", *(tag["id"] for tag in page.select("[id]"))} for path, page in pages.items()}
    for path, page in pages.items():
        name = path.relative_to(site.resolve())
        if name.parts[0].startswith("_"):
            continue
        for tag in page.select("[href], [src]"):
            address = str(tag.get("href", tag.get("src")))
            link = urlsplit(address)
            target = (path.parent / unquote(link.path)).resolve() if link.path else path
            if link.netloc or link.scheme:
                if link.netloc and tag.name != "a":
                    yield f"{name} loads {address} from another host"
            elif not (target.is_file() and target.is_relative_to(site.resolve())):
                yield f"{name} links to a missing file: {address}"
            elif target in anchors and unquote(link.fragment) not in anchors[target]:
                yield f"{name} links to a missing anchor: {address}"


def check_links(app: Sphinx, error: Exception | None) -> None:
    if error is None:
        for fault in link_faults(Path(app.outdir)):
            logging.getLogger(__name__).warning(fault)


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", follow_lesson_anchors)
    app.connect("build-finished", check_links, priority=900)  # After the theme has copied its files.
