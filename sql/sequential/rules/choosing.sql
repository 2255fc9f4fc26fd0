{# Which sequences are rules, and which rules are compared with the baseline. #}

{# Whether a count is at least this fraction of its antecedent's, exactly. #}
{% macro is_confident(count, antecedent_count, least) -%}
{{ count | safe }}::hugeint * {{ least.denominator }} >= {{ antecedent_count | safe }}::hugeint * {{ least.numerator }}
{%- endmacro %}

{# One row per sequence of two or more elements whose last follows the rest often enough. #}
{% macro confident(kept, least) -%}
select segment, codes, size, count, antecedent_count, consequent_count
from {{ kept }}
where antecedent_count > 0 and {{ is_confident('count', 'antecedent_count', least) }}
{%- endmacro %}

{# One row per rule of either table. #}
{% macro either(first, second) -%}
select * from {{ first }}
union all
select * from {{ second }} anti join {{ first }} using (codes)
{%- endmacro %}

{# How strongly the columns `followed` and `excess` speak for a rule: the logarithm of their
   likelihood ratio as a Poisson count. #}
{% macro evidence() -%}
if(excess > 0, followed * ln(greatest(followed / greatest(followed - excess, 1e-12), 1)) - excess, 0)
{%- endmacro %}

{# One row per rule that can be shortlisted and item that its antecedent can spare: its `codes`,
   and `simpler`, those of the rule without that item. #}
{% macro simpler_rules(rules) -%}
select codes, [list_filter(codes[1], lambda code: code != dropped), codes[2]] as simpler
from (
    select codes, unnest(codes[1]) as dropped
    from {{ rules }}
    where len(codes) = 2 and len(codes[1]) > 1 and len(codes[2]) = 1
)
{%- endmacro %}

{# One row per rule to count: those of two elements, and the simpler ones that they must beat. #}
{% macro wanted(rules) -%}
select row_number() over () - 1 as id, codes
from (
    select codes from {{ rules }} where len(codes) = 2
    union
    select simpler from ({{ simpler_rules(rules) }})
)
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

{# One row per shortlisted rule. #}
{% macro shortlist(chosen) -%}
select rank, unnest(rule) from {{ chosen }}
{%- endmacro %}
