from pathlib import Path

from tests.deploy.local_pods import DOCKERFILE, ENTRYPOINT, image_environment
from tests.deploy.programs import VENV_PROGRAMS, run


def test_hadolint_finds_nothing_in_the_dockerfile():
    run(VENV_PROGRAMS / "hadolint", "--failure-threshold=style", DOCKERFILE)


def cpu_loaded_for(compiled_zen, cache):
    env = image_environment(compiled_zen) | {"NUMBA_CACHE_DIR": str(cache), "NUMBA_DEBUG_CACHE": "1"}
    program = "import numba, t3hex_zen; t3hex_zen.warm_up(); print(numba.config.CPU_NAME)"
    said = run(*ENTRYPOINT, "python", "-c", program, env=env).stdout
    assert "data loaded from" in said
    assert "data saved to" not in said
    return said.split()[-1]


def test_a_container_loads_the_fastest_zen_that_it_can_run_without_compiling_it(compiled_zen, tmp_path):
    has_avx2 = "avx2" in Path("/proc/cpuinfo").read_text().split()
    assert cpu_loaded_for(compiled_zen, tmp_path) == ("x86-64-v3" if has_avx2 else "generic")


def test_an_image_that_was_built_without_avx2_loads_the_generic_zen(compiled_zen, tmp_path):
    (only_generic := tmp_path / "zen").mkdir()
    (only_generic / "generic").symlink_to(compiled_zen / "generic")
    assert cpu_loaded_for(only_generic, tmp_path / "cache") == "generic"
