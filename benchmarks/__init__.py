"""sqlmine beside its peers, table to table. See docs/performance.md."""
