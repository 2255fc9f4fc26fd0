"""Reading any source: a table, a query, a file or a Python object.

    source.py   opens it as a `Source`, which SQL can select from
    rows.py     leaves out what is not data, and fills in each order's fields
    lines.py    gives `Lines`: a row per basket and item, whatever the source's shape
    baskets.py  numbers the baskets and the items, which gives `Baskets`

Sequences take the same steps, and end in `sequential/events.py`.
"""
