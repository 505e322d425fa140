"""Runs one peer on one job, given as JSON, and prints what it took.

Imports are left out of the time; loading a model, reading and writing are in it.
"""

import importlib
import json
import sys
import time


def main():
    job = json.loads(sys.argv[1])
    work = importlib.import_module(f"with_{job['peer']}").prepare(job)
    start = time.perf_counter()
    with open(job["input"], encoding="utf-8") as file:
        rows = [json.loads(line) for line in file]
    translations, facts = work(rows)
    with open(job["output"], "w", encoding="utf-8") as file:
        file.writelines(json.dumps({"translation": text}) + "\n" for text in translations)
    seconds = time.perf_counter() - start
    # Not getrusage, whose peak on Linux starts from the parent's.
    with open("/proc/self/status") as status:
        peak = next(int(line.split()[1]) for line in status if line.startswith("VmHWM"))
    print(json.dumps({"seconds": seconds, "peakBytes": peak * 1024, **facts}))


if __name__ == "__main__":
    main()
