{% from 'inputs/macros.sql' import item_text %}
-- One row per item of the data and ancestor of it.
select distinct own.node as rank, ancestor
from (
    select
        {{ item_text(item, item_type) }} as text,
        unnest([
{% for level in levels %}
            {{ level }} || '=' || {{ level | name }}::varchar,
{% endfor %}
        ]) as ancestor
    from {{ source }}
)
inner join {{ own }} as own using (text)
where ancestor is not null
