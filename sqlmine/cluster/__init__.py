"""SON on the executors of a Spark cluster. PySpark loads on first use."""
