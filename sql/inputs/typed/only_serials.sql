{% from 'inputs/typed/macros.sql' import spellings %}
-- One row: NULL unless every value is a spreadsheet's number for a time from 1927 to 2099; then,
-- whether all are whole days.
select if(
    bool_and(regexp_full_match(text, '\d{5}([.,]\d+)?') and text between '10000' and '73050'),
    bool_and(regexp_full_match(text, '\d{5}([.,]0+)?')),
    null
)
from {{ spellings(source, column) }}
