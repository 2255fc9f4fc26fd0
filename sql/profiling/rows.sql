-- One row per attribute.
select
    statistics.* exclude (modes, mode_count, modality),
    modes.modes,
    modes.mode_count,
    [null, 'unimodal', 'bimodal', 'trimodal', 'multimodal'][least(len(modes.modes), 4) + 1] as modality
from (select unnest(from_json({{ rows }}, {{ structure }}), max_depth := 2)) as statistics
inner join (
{% for table in modes %}
    select * from {{ table }} union all
{% endfor %}
    select null::varchar, null::varchar[], null::bigint where false
) as modes(attribute, modes, mode_count) using (attribute)
