"""`spark-submit jobs/report.py ...` takes the arguments of `lexcomp report`."""

import sys

from lexcomp.cli import main
from lexcomp.spark.session import application

with application():
    main(["report", *sys.argv[1:]])
