{% from 'inputs/macros.sql' import quantity %}
-- One row per column. Its columns are the fields of `_Column`.
select
    position,
    min(text) filter (where amount is null and not is_word),
    count(text),
    coalesce(bool_and(is_word or amount in (0, 1) or isnan(amount)), true),
    bool_and(regexp_full_match(text, '\d+(\.0+)?')) is true,
    max(amount) - min(amount) + 1 = count(text)
from (
    select *, {{ quantity('text' | name) }} as amount, list_contains({{ words + ('',) }}, lower(trim(text))) as is_word
    from (select distinct position, text from {{ cells }})
)
group by position
order by position asc
