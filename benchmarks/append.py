"""How many calls are new when a transcript grows by its last five minutes.

python -m benchmarks.append TRANSCRIPT [OPTION...]

The options go to `itogi minutes`, and choose the model and the way of working.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import itogi
from itogi.writers.transcript import write_transcript

APPENDED_SECONDS = 300


def main() -> None:
    transcript, *options = sys.argv[1:]
    whole = itogi.read(transcript)
    cut = whole.segments[-1].start - APPENDED_SECONDS
    early = whole.model_copy(update={"segments": [s for s in whole.segments if s.start <= cut]})
    with tempfile.TemporaryDirectory() as home:
        path = Path(home, "meeting.txt")
        for source in (early, whole):
            path.write_text(write_transcript(source), "utf-8")
            command = [sys.executable, "-m", "itogi", "minutes", path, "--format", "json", *options]
            environment = os.environ | {"ITOGI_HOME": home}
            done = subprocess.run(command, env=environment, stdout=subprocess.PIPE)
            run = json.loads(done.stdout)["run"]
            print(f"{run['calls']} new calls of {run['calls'] + run['cached_calls']}")


if __name__ == "__main__":
    main()
