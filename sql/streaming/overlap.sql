{% from 'catalog/objects.sql' import listed %}
{% from 'streaming/macros.sql' import digest, is_among, key_text %}
{# Comparing the source's version of a batch with the stored one. #}

{# One row per batch taken in before: whether its lines are stored, whether the source has any, and
   whether they are the same. #}
{% macro standing(seen, known) %}
select old.batch::varchar, is_held, seen.batch is not null, (seen.fingerprint = old.fingerprint) is true
from {{ known }} as old
left join {{ seen }} as seen on seen.batch::varchar = old.batch::varchar
order by old.batch asc
{% endmacro %}

{% macro compared(known, names, sources, batch_type, same_keys, is_lines, stored) %}
-- One row per batch among `names` that the source has: whether it lacks any row of a stored basket,
-- and whether those baskets have keys. Without keys, a batch's rows are merely counted.
with batches as (select batch, batch::varchar as name from {{ known }} where {{ is_among(names) }}),

present as (
    select name, basket_key, max(row_count) as row_count
    from (
{% for rows, keys in sources %}
        select batch::varchar as name, {{ key_text(keys) }} as basket_key, count(*) as row_count
        from {{ rows }}
        where batch in (select try_cast(name as {{ batch_type | safe }}) from batches)
        group by all
        {% if not loop.last %}union all{% endif %}

{% endfor %}
    )
    group by name, basket_key
),

totals as (select name, sum(row_count) as total from present group by name),

old as (
    select
        name,
        {% if same_keys %}basket_key{% else %}null::varchar{% endif %} as basket_key,
        count({% if not is_lines %}distinct {% endif %}basket) as old_count
    from {{ stored }}
    inner join (select * from batches semi join totals using (name)) using (batch)
    group by all
)

select
    name,
    bool_or(old_count > if(basket_key is null, total, coalesce(row_count, 0))) as lacks_rows,
    bool_and(basket_key is not null) as has_keys
from old
left join present using (name, basket_key)
inner join totals using (name)
group by name
{% endmacro %}

{% macro shared(incoming, names, stored, has_keys) %}
-- One row per batch among `names`: its lines that are stored alone, in the source alone, and in both.
-- Without keys, whole baskets are matched by what they hold.
with batches as (select batch from {{ incoming.known }} where {{ is_among(names) }}),

units as (
{% for lines, basket, key in [(stored, ['basket'], 'basket_key' | name), (incoming.lines, incoming.keys, key_text(incoming.basket_keys))] %}
    select
        batch, {{ loop.first }} as is_old,
    {% if has_keys %}
        ({{ key }}, {{ digest(incoming.values) }}) as unit, 1 as line_count
    {% else %}
        sum({{ digest(incoming.values) }}) as unit, count(*) as line_count
    {% endif %}
    from {{ lines }}
    semi join batches using (batch)
    {% if not has_keys %}group by batch, {{ listed(basket) }}{% endif %}

    {% if loop.first %}union all{% endif %}

{% endfor %}
)

select batch::varchar, sum(old - least(old, new)), sum(new - least(old, new)), sum(least(old, new))
from (
    select batch, sum(if(is_old, line_count, 0)) as old, sum(if(is_old, 0, line_count)) as new
    from units
    group by batch, unit
)
group by batch
{% endmacro %}
