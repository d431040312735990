"""`spark-submit jobs/ingest.py ...` takes the arguments of `lexcomp ingest`."""

import sys

from lexcomp.cli import main
from lexcomp.spark.session import application

with application():
    main(["ingest", *sys.argv[1:]])
