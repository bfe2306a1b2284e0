import doctest
import re

from t3hex import Reason
from tests.support.games import REPOSITORY

API = REPOSITORY / "docs" / "api.md"


def test_the_api_page_lists_every_reason_with_its_status():
    listed = re.findall(r"^\| `([A-Z_]+)` \| ([A-Z_]+) \|", API.read_text(), re.MULTILINE)
    assert dict(listed) == {reason.name: reason.status for reason in Reason}


def test_the_api_pages_example_runs():
    assert doctest.testfile(str(API), module_relative=False) == (0, 4)
