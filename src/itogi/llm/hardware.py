"""What this machine has, and whether that is enough for a tier."""

import math
import os
import platform
import shutil
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from itogi.llm.tier import Tier

GB = 10**9
CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")
CONTAINER_QUOTA = Path("/sys/fs/cgroup/cpu.max")
# Apple's GPU may use about this much of the shared memory.
APPLE_SHARE = 2 / 3


@dataclass(frozen=True)
class Gpu:
    name: str
    vram_gb: float


@dataclass(frozen=True)
class Hardware:
    ram_gb: float
    free_ram_gb: float
    gpus: tuple[Gpu, ...]

    def lack(self, tier: Tier) -> str | None:
        """Why the tier does not fit, if it does not. Any one of its needs is enough."""
        had = (
            (tier.ram_gb, self.ram_gb, "RAM"),
            (tier.free_ram_gb, self.free_ram_gb, "free RAM"),
            (tier.vram_gb, sum(gpu.vram_gb for gpu in self.gpus), "GPU memory"),
        )
        needs = [(need, have, what) for need, have, what in had if need]
        if not needs or any(have >= need for need, have, _ in needs):
            return None
        return "needs " + " or ".join(
            f"{need:g} GB of {what} (there is {f'{have:.1f}' if have else 'none'})"
            for need, have, what in needs
        )


def this_machine() -> Hardware:
    memory = psutil.virtual_memory()
    total = memory.total
    with suppress(OSError, ValueError):
        total = min(total, int(CONTAINER_LIMIT.read_text("ascii")))
    return Hardware(total / GB, min(memory.available, total) / GB, _gpus(total))


def usable_cores() -> int:
    has_limit = hasattr(os, "sched_getaffinity")
    cores = len(os.sched_getaffinity(0)) if has_limit else os.cpu_count() or 1
    with suppress(OSError, ValueError):
        quota, period = map(int, CONTAINER_QUOTA.read_text("ascii").split())
        cores = min(cores, math.ceil(quota / period))
    return cores


def _gpus(ram: int) -> tuple[Gpu, ...]:
    if (platform.system(), platform.machine()) == ("Darwin", "arm64"):
        return (Gpu("Apple silicon", APPLE_SHARE * ram / GB),)
    if not (program := shutil.which("nvidia-smi")):
        return ()
    query = [program, "--query-gpu=name,memory.total", "--format=csv,noheader,nounits"]
    try:
        listing = subprocess.run(query, capture_output=True, text=True, timeout=15, check=True)
        rows = (line.rpartition(",") for line in listing.stdout.splitlines())
        return tuple(Gpu(name, float(mebibytes) * 2**20 / GB) for name, _, mebibytes in rows)
    except (OSError, ValueError, subprocess.SubprocessError):
        return ()  # the program is there, and the driver is not
