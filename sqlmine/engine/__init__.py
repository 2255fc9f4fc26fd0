"""The one door to DuckDB: quoting, templates, connections and scratch tables."""
