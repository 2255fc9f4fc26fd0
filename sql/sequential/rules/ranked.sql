{% from 'sequential/rules/choosing.sql' import item_counts, log_limit, simpler_rules %}
-- One row per rule that deserves the shortlist, placed by its evidence.
with significant as (
    select rules.*, evidence
    from {{ rules }} as rules
    inner join {{ measures }} using (codes)
    inner join ({{ item_counts(events) }}) using (segment)
    where len(codes[2]) = 1 and log_p <= {{ log_limit(level, 'size', 'item_count') }}
        -- An item that is new to the shop follows everything, and one that was dropped precedes
        -- everything. So each side must also beat the object's other visits, unless it is a repeat.
        and (antecedent_z > {{ adding_z }} and consequent_z > {{ adding_z }} or codes[2][1] in codes[1])
),

-- An item adds something if the rule has more evidence with it than without, and if its occasions
-- hold more than their share of the simpler rule's excess.
padded as (
    select links.codes
    from ({{ simpler_rules('significant' | name) }}) as links
    inner join {{ measures }} as own on own.codes = links.codes
    inner join {{ measures }} as simpler on simpler.codes = links.simpler
    where own.evidence <= simpler.evidence
        or own.excess - simpler.excess * own.occasions / simpler.occasions
        <= {{ adding_z }} * sqrt(own.spread * (1 - own.occasions / simpler.occasions))
),

-- Of "a, then b" and "b, then a", the stronger.
directed as (
    select *
    from significant
    anti join padded using (codes)
    qualify row_number() over (partition by list_sort(flatten(codes)) order by evidence desc, codes asc) = 1
)

select
    row_number() over (order by evidence desc, directed.codes asc) as place,
    segment,
    flatten(directed.codes) as codes,
    directed as rule
from directed
