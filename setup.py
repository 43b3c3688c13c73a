"""Build the package with AllenNLP inside it.

AllenNLP's last release pins a torch that Python 3.11 cannot install, and pip cannot be told to
ignore a dependency's pins. So the build downloads the two upstream wheels, checks their hashes and
unpacks them unmodified, licences included, into a git-ignored folder of the package.
"""

import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

UPSTREAM = """\
allennlp==2.10.1 --hash=sha256:d840f2cb285ded77f48fbe5c8f52fe955dc48d4462cae2baf4668eca10dd42fb
allennlp-models==2.10.1 \
--hash=sha256:2bd0f7f80e9b26182314e2b6534e6e8a414b2894db11065673aa7aca15554785
"""


def unpack_upstream(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as downloads:
        requirements = Path(downloads, "requirements.txt")
        requirements.write_text(UPSTREAM)
        download = [sys.executable, "-m", "pip", "download", "--no-deps", "--require-hashes"]
        subprocess.run([*download, "-r", requirements, "-d", downloads], check=True)
        shutil.rmtree(folder, ignore_errors=True)
        for wheel in Path(downloads).glob("*.whl"):
            with zipfile.ZipFile(wheel) as archive:
                archive.extractall(folder)


class BuildWithUpstream(build_py):
    def run(self) -> None:
        super().run()
        root = Path(__file__).parent if self.editable_mode else Path(self.build_lib)
        unpack_upstream(root / "metaphor_allennlp" / "_vendor")
        if not self.editable_mode:
            for folder in ("results", "training_config"):
                self.copy_tree(folder, str(root / "metaphor_allennlp" / folder))


setup(cmdclass={"build_py": BuildWithUpstream})
