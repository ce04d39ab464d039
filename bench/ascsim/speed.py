"""How quickly ascsim compiles, runs and times a kernel. Usage: python3 bench/ascsim/speed.py"""

import os
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
REPEATS = 3


def measure(folder: str, *arguments: object) -> tuple[float, float]:
    """The least seconds that the command takes, and its peak MiB."""
    command = [str(ROOT / "build/bin/ascsim"), *map(str, arguments)]
    times = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        child = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        times.append(time.perf_counter() - start)
        if status != 0:
            raise SystemExit(f"{' '.join(command)} failed")
    return min(times), usage.ru_maxrss / 1024


def main() -> None:
    source = ROOT / "bench/ascsim/gelu.asc"
    with tempfile.TemporaryDirectory() as folder:
        flags = ["--npu-arch=dav-2201", f"-I{ROOT}/examples", "-o", "gelu"]
        print(f"compile and link: {measure(folder, 'cc', source, *flags)[0]:.2f} s")
        for count in (1 << 22, 1 << 24, 1 << 26):
            seconds, memory = measure(folder, "run", "gelu", count)
            unchecked, unchecked_memory = measure(folder, "run", "--no-check", "gelu", count)
            print(
                f"{count} elements: {count / seconds / 1e6:.0f} million a second; the checker "
                f"takes {seconds / unchecked:.2f} times as long and "
                f"{memory - unchecked_memory:.1f} MiB more"
            )
        seconds, memory = measure(folder, "prof", "--no-values", "-o", "profile", "gelu", 10**9)
        print(f"timing 1e9 elements without values: {seconds:.1f} s, {memory:.0f} MiB")


if __name__ == "__main__":
    main()
