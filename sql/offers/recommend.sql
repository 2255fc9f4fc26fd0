{% from 'offers/macros.sql' import best_first, offer_columns, vote %}
{# The rules and the carts on their way to the kernel, and its offers on their way back. #}

{% macro places(rules, kind) %}
-- One row per rule, the best first.
select rule, {{ vote('rule_weight', kind) }}, len(antecedent)::integer from {{ rules }} order by {{ best_first() }}
{% endmacro %}

{% macro side(rules, known, side) %}
-- One row per rule and item on this side of it, with the item's position there.
select rule, position::utinyint, key
from (
    select rule, segment, unnest({{ side }}) as item, generate_subscripts({{ side }}, 1) as position
    from {{ rules }}
)
inner join {{ known }} using (segment, item)
{% endmacro %}

{% macro items(known, kind) %}
select segment, {{ vote('support', kind) }}, may_fill::utinyint from {{ known }} order by key asc
{% endmacro %}

{% macro last_basket(carts) %}
select coalesce(max(basket), 0) from {{ carts }}
{% endmacro %}

{% macro cart_lines(carts, lines, first, end) %}
-- One row per line of some carts. Each cart opens with a row that has -1 less its segment as key.
select basket::bigint as basket, key
from (select basket, -1 - segment as key from {{ carts }} union all select basket, key from {{ lines }})
where basket >= {{ first }} and basket < {{ end }}
order by basket asc, key asc
{% endmacro %}

{% macro served(offers) %}
-- One row: the baskets with any offer, and those with one that a rule makes.
select count(*) filter (where rank = 1), count(distinct basket) filter (where rule >= 0) from {{ offers }}
{% endmacro %}

{% macro table(offers, matched, keys, names, renamed) %}
-- One row per basket and offer, as users see it.
select
{% for column in names %}
    keys.key_{{ loop.index }} as {{ column | name }},
{% endfor %}
    shown.* exclude (basket{% for old in renamed %}, {{ old | name }}{% endfor %}),
{% for old, new in renamed.items() %}
    shown.{{ old | name }} as {{ new | name }},
{% endfor %}
from (
    select basket, rank, {{ offer_columns() }}
    from {{ offers }}
    inner join {{ matched.known }} using (key)
    left join {{ matched.rules }} using (rule)
) as shown
inner join {{ keys }} as keys on keys.basket = shown.basket
{% endmacro %}
