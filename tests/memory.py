"""This process's memory, as Linux counts it."""

import re
from pathlib import Path


def status_mb(field: str) -> float:
    return int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def resident_mb() -> float:
    return status_mb("VmRSS")


def peak_mb() -> float:
    return status_mb("VmHWM")


def forget_peak() -> None:
    Path("/proc/self/clear_refs").write_text("5")
