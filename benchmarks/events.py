"""Reading Spark's event log: what each task of each named stage did."""

import json
from pathlib import Path
from typing import NamedTuple


class Task(NamedTuple):
    stage: str  # the name that lexcomp shows
    job: int
    host: str
    outcome: str  # Success, ExecutorLostFailure, TaskKilled...
    speculative: bool
    shuffled: int  # bytes


def options(folder: Path) -> dict[str, str]:
    """The Spark settings, less their prefix, for a log in `folder` that `tasks` can read."""
    folder.mkdir(parents=True, exist_ok=True)
    plain = {"eventLog.compress": "false", "eventLog.rolling.enabled": "false"}
    return {"eventLog.enabled": "true", "eventLog.dir": folder.absolute().as_uri()} | plain


def tasks(folder: Path) -> list[Task]:
    found, jobs = [], {}
    for line in (line for log in folder.glob("[!.]*") for line in log.read_text().splitlines()):
        event = json.loads(line)
        if event["Event"] == "SparkListenerJobStart":
            named = event["Properties"].get("spark.job.description", ""), event["Job ID"]
            jobs = dict.fromkeys(event["Stage IDs"], named) | jobs
        elif event["Event"] == "SparkListenerTaskEnd":
            info, outcome = event["Task Info"], event["Task End Reason"]["Reason"]
            shuffled = event.get("Task Metrics", {}).get("Shuffle Write Metrics", {}).get("Shuffle Bytes Written", 0)
            found.append(Task(*jobs[event["Stage ID"]], info["Host"], outcome, info["Speculative"], shuffled))
    return found
