-- In a transaction, rowids start from a very large one.
select min(rowid) from {{ stored }}
