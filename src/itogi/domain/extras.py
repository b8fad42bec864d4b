"""The optional extras, and how to add one to the environment that is running."""

import os
import re
import shlex
import subprocess
import sys
from importlib import metadata
from importlib.util import find_spec


def extras() -> list[str]:
    """Those that add a feature."""
    names = metadata.metadata("itogi").get_all("Provides-Extra", [])
    return [name for name in names if name not in ("all", "dev", "train")]


def is_installed(extra: str) -> bool:
    try:
        for requirement in _requirements(extra):
            metadata.distribution(re.split(r"[^\w.-]", requirement)[0])
    except metadata.PackageNotFoundError:
        return False
    return True


def how_to_install(extra: str) -> str:
    """A remedy whose command works however Itogi was installed, and from any folder.

    It names the extra's own packages, since an index that has an `itogi` has someone else's.
    """
    python = (subprocess.list2cmdline if os.name == "nt" else shlex.join)([sys.executable])
    # uv makes environments without pip.
    start = f"{python} -m pip install" if find_spec("pip") else f"uv pip install --python {python}"
    packages = " ".join(f'"{one}"' for one in _requirements(extra))
    return f"Add the extra {extra} with `{start} {packages}`"


def _requirements(extra: str) -> list[str]:
    parts = (line.partition(";") for line in metadata.requires("itogi") or ())
    marker = re.compile(rf"""extra == ['"]{re.escape(extra)}['"]""")
    return [wanted.strip() for wanted, _, when in parts if marker.search(when)]
