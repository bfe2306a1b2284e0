import doctest
import re

from t3hex import Reason
from t3hex_runtime.services import SERVICES, service_named
from tests.support.games import REPOSITORY

API = REPOSITORY / "docs" / "api.md"


def test_the_api_page_lists_every_reason_with_its_status():
    listed = re.findall(r"^\| `([A-Z_]+)` \| ([A-Z_]+) \|", API.read_text(), re.MULTILINE)
    assert dict(listed) == {reason.name: reason.status for reason in Reason}


def test_the_api_pages_example_runs():
    assert doctest.testfile(str(API), module_relative=False) == (0, 4)


def test_the_operations_page_lists_every_setting():
    page = (REPOSITORY / "docs" / "operations.md").read_text()
    names = {
        name.upper() for service in map(service_named, SERVICES) for name in service.settings.model_fields
    }
    assert len(names) > 40
    assert {name for name in names if f"`{name}`" not in page} == set()


def test_every_test_that_the_guarantees_name_exists():
    named = re.findall(r"`(\w+\.py)`|`-k (\w+)`", (REPOSITORY / "docs" / "guarantees.md").read_text())
    tests = {file: file.read_text() for file in (REPOSITORY / "tests").rglob("test_*.py")}
    assert len(named) > 15
    for file, keyword in named:
        assert (
            file in {path.name for path in tests}
            if file
            else any(re.search(rf"def test_\w*{keyword}", text) for text in tests.values())
        )


def anchors_of(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_in_the_manual_leads_somewhere():
    pages = [*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/*.md"), *REPOSITORY.glob("examples/*/*.md")]
    links = [
        (page.parent / file if file else page, anchor)
        for page in pages
        for file, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", page.read_text())
    ]
    assert len(links) > 50
    assert [
        (to, anchor) for to, anchor in links if not to.exists() or (anchor and anchor not in anchors_of(to))
    ] == []
