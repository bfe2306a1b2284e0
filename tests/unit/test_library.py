import subprocess
import sys


def test_a_client_app_loads_nothing_that_only_a_server_needs():
    program = "import sys, t3hex, t3hex.client, t3hex.audit, t3hex.records; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert "grpc" in loaded
    assert loaded.isdisjoint({"asyncpg", "redis", "numba", "t3hex_runtime"})
