{% from 'inputs/typed/macros.sql' import spellings %}
-- One row per layout of words, marks and short or long numbers, with an example.
select min(text) as example
from {{ spellings(source, column) }}
group by regexp_replace(text, '\d\d?', '9', 'g')
order by example asc
limit {{ most }}
