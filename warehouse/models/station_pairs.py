import sqlmine


def model(dbt, session):
    dbt.config(materialized="table")
    result = sqlmine.rules(
        dbt.ref("sold_lines"),
        db=session,
        basket="order_id",
        item="product",
        where="store = 'Station'",
        min_count=20,
        max_size=2,
    )
    return result.top_rules
