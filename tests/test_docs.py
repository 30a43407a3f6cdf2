"""The documents' links lead somewhere, and their examples run."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
CODE = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)
IMPORT = re.compile(r"^from everwhen(_client)? import", re.M)


def prose(page):
    return CODE.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or target.suffix != ".md" or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_resolve(page):
    links = re.findall(r"\]\((?![a-z]+:)([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    assert [link for link in links if not resolves(page, link)] == []


@pytest.mark.parametrize(
    "name",
    [str(page.relative_to(ROOT)) for page in PAGES if IMPORT.search(page.read_text(encoding="utf-8"))],
)
def test_python_examples_run(name, start, model):
    blocks = [
        code for language, code in CODE.findall((ROOT / name).read_text(encoding="utf-8")) if language == "python"
    ]
    program = "\n".join(blocks)
    assert "127.0.0.1:7410" in program
    assert "Client()" not in program, "an example without an address would reach the developer's own server"
    exec(compile(program.replace("127.0.0.1:7410", start(model).address), name, "exec"), {})
