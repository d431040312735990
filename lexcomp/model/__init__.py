"""The method as pure functions of arrays, under the names of Karjus et al. (2020). No files, no Spark."""
