"""The Python API. Import its names from `lexcomp` itself."""
