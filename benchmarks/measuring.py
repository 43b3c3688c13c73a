"""What the benchmarks share."""

import os
import subprocess
import sys
import time

import torch

_FEATURES = ("avx2", "avx512_f", "avx_vnni", "avx512_vnni", "avx512_bf16", "amx_int8")
# A child starts with its parent's peak, so a small process stands between the two.
_WATCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def processor():
    found = torch.cpu.get_capabilities()
    features = ", ".join(name for name in _FEATURES if found.get(name))
    return f"{torch.get_num_threads()} threads of {found['cpu_name']} ({features})"


def command(*arguments, cache=None):
    """Runs `allennlp`, and returns its seconds and its peak memory in gigabytes."""
    line = [sys.executable, "-c", _WATCHER, sys.executable, "-m", "metaphor_allennlp", *arguments]
    settings = os.environ | ({"METAPHOR_CACHE": str(cache)} if cache else {})
    start = time.perf_counter()
    peak = int(subprocess.check_output(list(map(str, line)), env=settings))
    return time.perf_counter() - start, peak * (1 if sys.platform == "darwin" else 1024) / 1e9
