"""Local mode's Python daemon: PySpark's own, but imported from the installed package.

Spark puts zipped copies first on the path. They hold no bytecode, and every task reads their index again.
"""

import runpy
import sys

if __name__ == "__main__":
    sys.path[:] = [entry for entry in sys.path if not entry.endswith(("pyspark.zip", "-src.zip", ".jar"))]
    sys.path_importer_cache.clear()
    runpy.run_module("pyspark.daemon", run_name="__main__", alter_sys=True)
