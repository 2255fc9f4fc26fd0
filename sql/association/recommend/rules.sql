{% from 'inputs/macros.sql' import match_text %}
-- One row per stored rule, with its segment's values as text.
select
    [{% for column in rules.segments %}{{ match_text(column | name, rules.types[column], numbers[loop.index0]) }}, {% endfor %}]::varchar[] as segment,
    antecedent, consequent, rule_id, antecedent_label, confidence, lift, count
from {{ rules.name }}
