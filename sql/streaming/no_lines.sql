-- No row, in the columns that a source's lines have.
select basket as key_1, * exclude (basket, basket_key) from {{ lines }} limit 0
