"""`spark-submit jobs/run.py ...` takes the arguments of `lexcomp run`."""

import sys

from lexcomp.cli import main
from lexcomp.spark.session import application

with application():
    main(["run", *sys.argv[1:]])
