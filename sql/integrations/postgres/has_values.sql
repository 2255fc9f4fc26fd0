-- One row: whether the table has a row or, given a column, a value in it. No other session can
-- add one until the export ends. They can still read.
lock table {{ table }} in exclusive mode;
select exists (select from {{ table }}{% if column %} where num_nonnulls({{ column | name }}) > 0{% endif %})
