"""Running bparse as a user does."""

import subprocess
import sys


def bparse(*arguments: object) -> str:
    command = [sys.executable, "-m", "bilstm_parser", *map(str, arguments)]
    return subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout
