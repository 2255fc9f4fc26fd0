"""Databases other than the one that mines. They hold rows, which come and go as Arrow.

address.py   tells which database a `db`, a `source_db` or a `to` names; opening.py loads its driver
database.py  `Database`, which can be read, and what its failures mean
store.py     `Store`, which can hold results too
query.py     the query that is sent; fetch.py puts its rows in a scratch table

Each system has a module here, and its statements and types in sql/databases/.
"""
