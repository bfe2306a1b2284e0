from tests.deploy.local_pods import DOCKERFILE, ENTRYPOINT, image_environment
from tests.deploy.programs import VENV_PROGRAMS, run


def test_hadolint_finds_nothing_in_the_dockerfile():
    run(VENV_PROGRAMS / "hadolint", "--failure-threshold=style", DOCKERFILE)


def test_a_container_loads_zen_without_compiling_it(compiled_zen, tmp_path):
    env = image_environment(compiled_zen) | {"NUMBA_CACHE_DIR": str(tmp_path), "NUMBA_DEBUG_CACHE": "1"}
    said = run(*ENTRYPOINT, "python", "-c", "import t3hex_zen; t3hex_zen.warm_up()", env=env).stdout
    assert "data loaded from" in said
    assert "data saved to" not in said
