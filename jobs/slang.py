"""spark-submit jobs/slang.py SOURCE... --out DIR"""

import sys

from lexcomp.cli import main

if __name__ == "__main__":
    main(["slang", *sys.argv[1:]])
