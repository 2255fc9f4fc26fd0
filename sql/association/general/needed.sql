{% from 'association/macros.sql' import places, rule_key %}
-- One row per rule with an antecedent of this size that passed, or is more general than one that did.
-- Only one that passed has an `itemset` and a `size`.
with passed as materialized (
    select {{ rule_key('antecedent', 'consequent') }} as key, itemset, size, count, antecedent_count
    from {{ rules }}
    where antecedent_size = {{ size }}
)

select * from passed
{% if longer %}
union all
select key, null, null, whole.count, side.count
from (
    select distinct key
    from (
        select {{ rule_key('subsets[place]', '(key & 4294967295)') }} as key
        from {{ longer[0] }}
        inner join {{ sides[size + 1] }} as sides on sides.id = key >> 32
        {{ places(size + 1) }}
    )
    anti join passed using (key)
)
inner join {{ sets }} as side on side.id = key >> 32 and side.size = {{ size }}
inner join {{ sets }} as consequent on consequent.id = key & 4294967295 and consequent.size <= {{ widest }}
inner join {{ sets }} as whole
    on whole.fingerprint = xor(side.fingerprint, consequent.fingerprint)
    and whole.size between {{ size + 1 }} and {{ size + widest }}
{% endif %}
