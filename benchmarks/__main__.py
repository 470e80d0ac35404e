"""``python -m benchmarks [TOPIC ...]`` measures every speed and memory figure beside its peers."""

import subprocess
import sys
from importlib import import_module
from pathlib import Path

TOPICS = sorted(
    path.stem for path in Path(__file__).parent.glob("[a-z]*.py") if path.stem != "harness"
)

if __name__ == "__main__":
    chosen = sys.argv[1:] or TOPICS
    if unknown := set(chosen) - set(TOPICS):
        sys.exit(f"No such topic: {', '.join(unknown)}. The topics are {', '.join(TOPICS)}.")
    if len(chosen) > 1:  # a process each, so that one topic's memory and threads spare the next
        runs = [subprocess.run([sys.executable, "-m", "benchmarks", topic]) for topic in chosen]
        sys.exit(max(run.returncode for run in runs))
    print(f"\n## {chosen[0]}", flush=True)
    for row in import_module(f"benchmarks.{chosen[0]}").run():
        print(row, flush=True)
