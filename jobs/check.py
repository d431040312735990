"""`spark-submit jobs/check.py ...` takes the arguments of `lexcomp check`."""

import sys

from lexcomp.cli import main
from lexcomp.spark.session import application

with application():
    main(["check", *sys.argv[1:]])
