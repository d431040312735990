"""`python -m benchmarks [GROUP...]` prints the rows of docs/evidence.md. Each group has a process of its own."""

import subprocess
import sys

GROUPS = {
    "stages": (sys.executable, "stages", "main"),
    "commands": (sys.executable, "commands", "main"),
    "peers": (sys.executable, "commands", "peers"),
    "report": (sys.executable, "page", "main"),
    "formats": (sys.executable, "formats", "main"),
    "queries": (sys.executable, "queries", "main"),
    "daily": (sys.executable, "daily", "main"),
    "coha": (sys.executable, "scale", "coha"),
    "memory": (sys.executable, "scale", "memory"),
    "answers": (sys.executable, "scale", "answers"),
    "wlp": (sys.executable, "scale", "wlp"),
    "queries-coha": (sys.executable, "queries", "coha"),
    "feed": (sys.executable, "scale", "feed"),
    "training": (".venv-slang/bin/python", "slang_training", "main"),
}

if unknown := set(sys.argv[1:]) - GROUPS.keys():
    sys.exit(f"No such group: {', '.join(unknown)}. Choose from: {', '.join(GROUPS)}.")
print("| work | lexcomp | peer | its cost | ratio of times |\n|---|---|---|---|---|", flush=True)
for name in sys.argv[1:] or GROUPS:
    python, module, function = GROUPS[name]
    subprocess.run([python, "-c", f"from benchmarks.{module} import {function}; {function}()"], check=True)
