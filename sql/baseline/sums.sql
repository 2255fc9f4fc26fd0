{% from 'baseline/terms.sql' import expected, variance %}
-- One row per test, with its sums over the strata, as whole numbers of 1 / scale.
select
    test,
    coalesce(expected, 0)::bigint as expected,
    coalesce(variance, 0)::bigint as variance,
    {% if customers %}coalesce(squares, 0){% else %}0{% endif %}::bigint as squares
from {{ tests }}
left join (
    select
        test,
        sum(floor({{ expected() }} * {{ strata.scale }} + 0.5)::bigint) as expected,
        sum(floor({{ variance() }} * {{ strata.scale }} + 0.5)::bigint) as variance
    from {{ cells }}
    group by test
) using (test)
{% if customers %}
left join {{ customers }} using (test)
{% endif %}
