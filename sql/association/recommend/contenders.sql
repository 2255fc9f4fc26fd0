{% from 'association/macros.sql' import rule_key %}
-- One row per offer that could be its item's best for some basket. It cannot if a better one needs
-- only a part of its antecedent, which on dense data rules out nearly all.
with targets as materialized (
    select id, place, key, min(place) over (partition by segment, text) as target
    from {{ offers }}
    inner join {{ antecedents }} using (id)
    left join {{ known }} using (segment, text)
),

parts as (
    select whole.id, part.id as part_id
    from (
        select id, unnest(list_transform(range(len(keys)), lambda n: keys[:n] || keys[n + 2:])) as keys
        from {{ antecedents }}
    ) as whole
    inner join {{ antecedents }} as part using (keys)
)

select *
from targets
where place not in (
    select own.place
    from targets as own
    inner join parts using (id)
    inner join targets as general  -- As one key, or the optimizer may join on the target first.
        on {{ rule_key('general.id', 'general.target') }} = {{ rule_key('part_id', 'own.target') }}
    where general.place < own.place
)
