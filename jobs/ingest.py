"""`spark-submit jobs/ingest.py ...` takes the arguments of `lexcomp ingest`."""

import sys

from lexcomp.cli import main

main(["ingest", *sys.argv[1:]])
