"""The Spark session and how stages are scheduled on it. The only package that imports pyspark."""
