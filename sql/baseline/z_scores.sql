{% from 'statistics/tails.sql' import poisson_z %}
-- One row per test, with how many standard deviations its count is above the baseline or, if
-- `lower`, below it: by baskets, and by customers if there are any.
--
-- The first is Mantel and Haenszel's statistic, with half a basket taken off, and read as for a
-- Poisson count of the same variance: small counts are skewed, but never more than that. A count
-- also falls short of its mean no more often than a Poisson count of the same mean does.
select
    *,
    {% if lower %}baseline_count - count{% else %}count - baseline_count{% endif %} as excess,
    case
        when baseline_variance = 0 then -40  -- No basket had another to be compared with.
        else greatest(
{% if lower %}
            -{{ poisson_z('count + 0.5', 'baseline_count') }},
{% endif %}
            {{ poisson_z('baseline_variance + excess - 0.5', 'baseline_variance') }}
        )
    end as basket_z,
    if(customer_variance = 0, -40, excess / sqrt(customer_variance)) as customer_z
from {{ tests }}
