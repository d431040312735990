"""`spark-submit jobs/check.py ...` takes the arguments of `lexcomp check`."""

import sys

from lexcomp.cli import main

main(["check", *sys.argv[1:]])
