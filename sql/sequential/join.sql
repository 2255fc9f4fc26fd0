{# GSP's join. A candidate is a left sequence, followed by the last item of a right sequence.

   `level` has a row per frequent sequence: `id`; `parent` and `suffix`, the ids of the sequence
   without its last and without its first item; and `opens`, 1 if its last item opens an element.
   Sequences with the same `parent` and `opens` have consecutive ids. #}

{# One row per left sequence and range of right sequences, such that the left one without its first
   item equals the right ones without their last. #}
{% macro sequences(level) -%}
select lefts.id, rights.opens::bigint as opens, first_right, end_right
from {{ level }} as lefts
inner join (
    select parent, opens, min(id) as first_right, max(id) + 1 as end_right
    from {{ level }}
    group by parent, opens
) as rights on lefts.suffix = rights.parent
{%- endmacro %}

{# The same rows from single items, whose `parent` is their segment. Any item of the segment may
   follow in an element of its own, the same item too. Only a higher one may share the element. #}
{% macro items(level) -%}
select
    id,
    ways.opens,
    case when ways.opens = 1 then low else id + 1 end as first_right,
    high + 1 as end_right
from {{ level }}
inner join (select parent, min(id) as low, max(id) as high from {{ level }} group by parent)
    using (parent)
cross join (values (0::bigint), (1)) as ways (opens)
where first_right < end_right
{%- endmacro %}
