"""`spark-submit jobs/analyse.py ...` takes the arguments of `lexcomp analyse`."""

import sys

from lexcomp.cli import main

main(["analyse", *sys.argv[1:]])
