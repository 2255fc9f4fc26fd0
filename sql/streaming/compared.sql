{% from 'streaming/macros.sql' import is_among, key_text %}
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
