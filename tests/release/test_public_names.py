from tests.release.surface import PUBLIC_MODULES, recorded, surface
from tests.support.games import REPOSITORY


def test_nothing_that_is_public_has_gone_or_changed():
    assert sorted(recorded() - surface()) == []


def test_the_api_page_names_every_public_module():
    page = (REPOSITORY / "docs" / "api.md").read_text()
    assert [name for name in PUBLIC_MODULES if f"| `{name}` |" not in page] == []
