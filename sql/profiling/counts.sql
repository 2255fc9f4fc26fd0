-- One row per distinct value. Every statistic comes from these, so the rows are read only once.
select *
from (
    select value, count(*) as count{% if weight %}, sum(weight) as weight{% endif %}

    from (select {{ value }} as value{% if weight %}, nullif({{ weight }}, 'nan') as weight{% endif %} from {{ rows }})
    group by value
)
where value is not null
