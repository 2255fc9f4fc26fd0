{% from 'inputs/macros.sql' import match_text %}
-- One row per item of the data and ancestor of it.
select distinct own.node as rank, ancestor
from (
    select
        {{ match_text(item, item_type, as_number) }} as child,
        unnest([
{% for level in levels %}
            {{ level }} || '=' || {{ level | name }}::varchar,
{% endfor %}
        ]) as ancestor
    from {{ source }}
)
inner join {{ own }} as own on child = {{ match_text('text' | name, 'VARCHAR', as_number) }}
where ancestor is not null
