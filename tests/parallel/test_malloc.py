import os
import platform
import subprocess
import sys

import pytest

SCRIPT = """
import os, resource
from bilstm_parser.parallel.malloc import keep_freed_memory
keep_freed_memory()
before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
for _ in range(100):
    bytearray(1 << 20)
print(resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before)
print("MALLOC_TRIM_THRESHOLD_" in os.environ)
"""


def page_faults(threshold):
    environment = os.environ | {"MALLOC_TRIM_THRESHOLD_": threshold}
    faults, is_set = subprocess.check_output(
        [sys.executable, "-c", SCRIPT], env=environment
    ).split()
    return int(faults), is_set == b"True"


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="needs glibc")
def test_dasks_threshold_is_undone_and_a_users_own_is_not():
    (undone, inherited), (kept, still_set) = page_faults("65536"), page_faults("65537")
    assert undone * 20 < kept and still_set and not inherited
