"""`spark-submit jobs/run.py ...` takes the arguments of `lexcomp run`."""

import sys

from lexcomp.cli import main

main(["run", *sys.argv[1:]])
