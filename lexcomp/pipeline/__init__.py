"""The jobs, from sources to results. They join readers, text, store, Spark and model."""
