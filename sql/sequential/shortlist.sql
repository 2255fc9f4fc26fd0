{% from 'sequential/rules.sql' import simpler_rules %}
{# The shortlist of sequence rules. `level` is the chance of a false finding that a run accepts. #}

{# One row per rule that deserves the shortlist, placed by its evidence. #}
{% macro ranked(rules, measures, events, level, adding_z) -%}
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
{%- endmacro %}

{# One row per shortlisted rule. #}
{% macro rows(chosen) -%}
select rank, unnest(rule) from {{ chosen }}
{%- endmacro %}

{# The logarithm of the p-value that a rule of this size must reach, among this many items. Pairs
   share half of the level, rules of three items a quarter, and so on. #}
{% macro log_limit(level, size, item_count) -%}
{% set size, m = size | safe, item_count | safe %}
(
    ln({{ level }}) - ({{ size }} - 1) * ln(2)
    - ln({{ m }}) - lgamma({{ m }} + 1) + lgamma({{ size }}) + lgamma({{ m }} - {{ size }} + 2)
)
{%- endmacro %}

{# One row per segment, with the number of items that its rules could be formed from. #}
{% macro item_counts(events) -%}
select segment, count(*) as item_count from {{ events.items }} group by segment
{%- endmacro %}

{# One row: the greatest p-value that is significant in any segment, which is a pair's. #}
{% macro loosest_limit(events, level) -%}
select coalesce(exp(max({{ log_limit(level, '2', 'item_count') }})), {{ level }})
from ({{ item_counts(events) }})
{%- endmacro %}
