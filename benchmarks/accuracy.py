"""Mean average precision of `expand --method paper` on each list task, by the tasks' own scorer."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import arguments, run_command, unpack

TASKS = ("reuters", "wikipedia", "biomed", "german", "spanish")


def main() -> None:
    data = arguments(__doc__).parse_args().data
    for task in TASKS:
        with TemporaryDirectory() as scratch:
            work = Path(scratch)
            scorer = [sys.executable, data / "bench/score_lists.py", data / f"bench/{task}.json"]
            subprocess.run([*scorer, "--write-seeds", work / "seeds"], check=True)
            text = unpack(data / "text" / task, work / "text")
            cost = run_command("expand", text, "--seeds", work / "seeds", "--method", "paper", "-o", work / "run")
            print(f"\n{task}: {cost.seconds:.1f} s from raw text, {cost.peak_megabytes:.0f} MB", flush=True)
            subprocess.run([*scorer, work / "run/lists"], check=True)


if __name__ == "__main__":
    main()
