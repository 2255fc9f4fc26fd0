-- One row per line, with the columns that a source's lines have.
select basket as key_1, basket as source_row, * exclude (batch, basket, basket_key) from {{ lines }}
