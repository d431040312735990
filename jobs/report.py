"""`spark-submit jobs/report.py ...` takes the arguments of `lexcomp report`."""

import sys

from lexcomp.cli import main

main(["report", *sys.argv[1:]])
