-- One row: what changes when any row of a look-up does.
select count(*), sum(hash(hash("sqlmine row"))) from {{ source }} as "sqlmine row"
