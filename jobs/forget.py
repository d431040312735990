"""`spark-submit jobs/forget.py ...` takes the arguments of `lexcomp forget`."""

import sys

from lexcomp.cli import main
from lexcomp.spark.session import application

with application():
    main(["forget", *sys.argv[1:]])
