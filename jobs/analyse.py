"""`spark-submit jobs/analyse.py ...` takes the arguments of `lexcomp analyse`."""

import sys

from lexcomp.cli import main
from lexcomp.spark.session import application

with application():
    main(["analyse", *sys.argv[1:]])
