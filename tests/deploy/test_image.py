from pathlib import Path

from tests.deploy.local_pods import DOCKERFILE, ENTRYPOINT, dockerfile_lines, image_environment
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


def test_the_entry_point_runs_from_a_checkout_with_a_strict_umask_and_crlf_line_ends(tmp_path):
    (source := tmp_path / "deploy/image/entrypoint.sh").parent.mkdir(parents=True)
    source.write_bytes(Path(ENTRYPOINT[1]).read_bytes().replace(b"\n", b"\r\n"))
    (image := tmp_path / "image").mkdir(mode=0o750)
    (image / "zen/generic").mkdir(parents=True)
    [install] = [line for line in dockerfile_lines("RUN") if "entrypoint.sh" in line]
    run("sh", "-c", install.replace("/opt/t3hex", str(image)), cwd=tmp_path, umask=0o027)
    assert [path.stat().st_mode & 0o005 for path in (image, image / "entrypoint.sh")] == [0o005, 0o004]
    env = image_environment(image / "zen") | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    assert run("sh", image / "entrypoint.sh", "echo", "started", env=env).stdout == "started\n"
