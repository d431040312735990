"""`spark-submit jobs/slang.py ...` takes the arguments of `lexcomp slang`."""

import sys

from lexcomp.cli import main
from lexcomp.spark.session import application

with application():
    main(["slang", *sys.argv[1:]])
