"""sqlmine beside its peers, table to table. README.md has the method and the figures."""
