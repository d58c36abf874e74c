"""Install spaCy pipelines here: from conda-forge if micromamba is at hand, else by `spacy download`."""

import importlib.util
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path


def from_conda_forge(names: list[str]) -> None:
    site = Path(sysconfig.get_path("purelib"))
    with tempfile.TemporaryDirectory(dir=site) as scratch:
        prefix = Path(scratch, "prefix")
        packages = [f"spacy-model-{name}=3.8" for name in names]
        options = [
            "--yes",
            "--quiet",
            "--no-deps",
            "--always-copy",
            "--channel",
            "conda-forge",
            "--prefix",
            str(prefix),
        ]
        subprocess.run(["micromamba", "create", *options, *packages], check=True)
        for name in names:
            # Without Python in the prefix, a package lands at its root. The module goes last: it marks success.
            for folder in (*prefix.glob(f"{name}-*.dist-info"), prefix / name):
                shutil.rmtree(site / folder.name, ignore_errors=True)
                folder.rename(site / folder.name)


def main(names: list[str]) -> None:
    missing = [name for name in names if importlib.util.find_spec(name) is None]
    if missing and shutil.which("micromamba"):
        from_conda_forge(missing)
    else:
        for name in missing:
            subprocess.run([sys.executable, "-m", "spacy", "download", name], check=True)


if __name__ == "__main__":
    main(sys.argv[1:])
