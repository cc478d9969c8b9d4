"""Runs `launcher.py USAGE_FILE CORES COMMAND...` and records the command's time and memory.

Linux counts a parent's peak memory towards its child's, so the driver, which holds whole
treebanks, starts commands through this small process. CORES is 0 for all of them.
"""

import os
import sys
import time


def main(usage_file: str, cores: int, command: list[str]) -> int:
    if cores:
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-cores:])
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
    seconds = time.perf_counter() - start
    with open(usage_file, "w", encoding="utf-8") as file:
        print(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, file=file)
    return os.waitstatus_to_exitcode(status)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], int(sys.argv[2]), sys.argv[3:]))
