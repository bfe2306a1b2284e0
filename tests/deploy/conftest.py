import pytest

from tests.deploy.local_pods import compile_zen
from tests.deploy.secret_folders import write_secrets


@pytest.fixture(scope="session")
def own_secrets(tmp_path_factory):
    """Secrets for the servers that the trial overlay and the Compose file start."""
    return write_secrets(tmp_path_factory.mktemp("secrets"))


@pytest.fixture(scope="session")
async def compiled_zen(tmp_path_factory):
    return await compile_zen(tmp_path_factory.mktemp("zen"))
