{% set values %}(select {{ value }} as value{% if weight %}, nullif({{ weight }}, 'nan') as weight{% endif %} from {{ rows }}){% endset %}
-- One row per distinct value. Every statistic comes from these.
{% if is_key %}
select *, 1::bigint as count from {{ values }}
{% else %}
select * from (
    select value, count(*) as count{% if weight %}, sum(weight) as weight{% endif %} from {{ values }} group by value
)
{% endif %}
where value is not null
