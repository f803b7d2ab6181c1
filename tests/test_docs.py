"""Links lead somewhere, and versions agree. `check_guides.py` runs the documented commands."""

import re

import pytest
import yaml

from bilstm_parser import __version__

from support import ROOT

FOLDERS = (
    "bilstm_parser",
    "benchmarks",
    "configs",
    "docs",
    "examples",
    "recipes",
    "reproduction",
    "tests",
)
SOURCES = {".py", ".c", ".h", ".sh", ".yaml", ".html", ".md", ".cff", ".cfg", ".toml", ""}
FILES = [
    path
    for path in [*ROOT.iterdir(), *(own for name in FOLDERS for own in (ROOT / name).rglob("*"))]
    if path.is_file() and path.suffix in SOURCES and "released" not in path.parts
]
PAGES = [path for path in FILES if path.suffix == ".md"]


def prose(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(link, start):
    path, _, anchor = link.partition("#")
    target = start.parent / path if path else start
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_and_anchors_resolve(page):
    links = re.findall(r"\]\((?!https?:)([^)]*)\)", re.sub(r"`[^`]*`", "", prose(page)))
    assert [link for link in links if not resolves(link, page)] == []


def test_the_pages_that_code_and_messages_name_exist():
    page = re.compile(r"(?<![\w/])(?:docs|reproduction)/[\w/-]+\.md(?:#[\w-]+)?")
    named = {
        (path, link)
        for path in FILES
        for link in page.findall(path.read_text("utf-8", errors="replace"))
    }
    assert any(path.suffix == ".py" for path, _ in named)
    assert [(path, link) for path, link in named if not resolves(link, ROOT / "README.md")] == []


def test_the_scripts_that_pages_name_exist():
    named = {
        script
        for page in PAGES
        if page.name != "CHANGELOG.md"
        for script in re.findall(r"\b(?:benchmarks|tests)/[\w/]+\.\w+", page.read_text("utf-8"))
    }
    assert named and [script for script in named if not (ROOT / script).exists()] == []


def test_the_readme_links_to_every_page_of_the_manual():
    linked = set(re.findall(r"\]\((docs/[^)#]*)", prose(ROOT / "README.md")))
    pages = {page.relative_to(ROOT).as_posix() for page in (ROOT / "docs").rglob("*.md")}
    assert pages <= linked


def test_the_citation_and_the_changelog_have_this_version():
    assert yaml.safe_load((ROOT / "CITATION.cff").read_text("utf-8"))["version"] == __version__
    assert f"\n## {__version__}\n" in (ROOT / "CHANGELOG.md").read_text("utf-8")
