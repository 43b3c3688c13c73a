"""Runs a command as on an x86 processor that has AVX2 and no VNNI. It needs Linux and a C compiler.

Usage: python benchmarks/avx2_only.py COMMAND...

Every library uses the kernels that it would use there. The cores, caches and memory are still this
machine's, so ratios carry over better than times.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        source, library = Path(__file__).with_suffix(".c"), str(Path(folder, "avx2_only.so"))
        subprocess.run(["cc", "-O2", "-shared", "-fPIC", source, "-o", library], check=True)
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"LD_PRELOAD": library}))
