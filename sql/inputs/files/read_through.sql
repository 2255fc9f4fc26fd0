-- One row, unless some cell cannot be read.
select count(columns(*)) from {{ rows }}
