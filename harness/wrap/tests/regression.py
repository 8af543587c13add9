"""A regression in openTPU's manner: it caches builds by version, and reads only stdout."""

import hashlib
import os
import subprocess
from pathlib import Path

import pytest

SOURCES = os.environ["SOURCES"].split()


def simulator():
    version = subprocess.run(["verilator", "--version"], capture_output=True, check=True).stdout
    directory = Path("cache") / hashlib.sha1(version).hexdigest()
    if not (directory / "Vnpu_tb").exists():
        directory.mkdir(parents=True, exist_ok=True)
        quick = ["-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0 VM_PARALLEL_BUILDS=0"]
        command = ["verilator", "--binary", "--top-module", "npu_tb", "-Mdir", directory]
        subprocess.run(command + quick + SOURCES, capture_output=True, check=True)
    return directory / "Vnpu_tb"


@pytest.mark.parametrize("plusarg", os.environ["PLUSARGS"].split())
def test_pair(plusarg):
    command = [simulator(), plusarg]
    pair = [subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) for _ in "ab"]
    assert all(each.communicate()[0] for each in pair)
