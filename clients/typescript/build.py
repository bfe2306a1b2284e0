"""Compiles the SDK into a folder: `python build.py FOLDER TSC`, with `buf build`'s output as its input."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from api_types import module_for

MARK = "Generated from clients/typescript by 'make sdk'. Do not edit."


def build(target, tsc, protos):
    here = Path(__file__).parent
    with tempfile.TemporaryDirectory() as scratch:
        source = shutil.copytree(here / "src", Path(scratch, "src"))
        (source / "api.ts").write_text(module_for(protos))
        for sheet in source.rglob("*.css"):  # The element adopts them as text, which every bundler can carry.
            Path(f"{sheet}.ts").write_text(f"export default {json.dumps(sheet.read_text())} as string;\n")
        shutil.copy(here / "tsconfig.json", scratch)
        if subprocess.run([tsc, "--outDir", "out"], cwd=scratch, check=False).returncode:
            sys.exit(1)
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(Path(scratch, "out"), target)
    shutil.copy(here / "src/board/board.css", target / "board")
    for file in (file for file in target.rglob("*") if file.is_file()):
        file.write_text(f"/* {MARK} */\n{file.read_text()}")


if __name__ == "__main__":
    build(Path(sys.argv[1]), Path(sys.argv[2]).absolute(), sys.stdin.buffer.read())
