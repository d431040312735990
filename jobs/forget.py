"""`spark-submit jobs/forget.py ...` takes the arguments of `lexcomp forget`."""

import sys

from lexcomp.cli import main

main(["forget", *sys.argv[1:]])
