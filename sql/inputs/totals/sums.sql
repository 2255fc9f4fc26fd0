{% from 'inputs/totals/macros.sql' import figure %}
-- One row per candidate and column where it has a figure, with the rows that the figure adds up, if
-- any: those since the top, or since an earlier candidate. A figure is read with either decimal
-- mark and, in order lines, as a count of the rows.
{% set readings %}unnest(['.', ','{% if key %}, 'count'{% endif %}]){% endset %}
with stated as (
    select *
    from (
        select place, position, reading, {{ figure('cell' | name, "if(reading = ',', ',', '.')" | safe) }} as figure
        from (select place, is_named, unnest(cells) as cell, generate_subscripts(cells, 1) as position from {{ candidates }})
        cross join (select {{ readings }} as reading)
        where is_named or reading <> 'count'
    )
    where figure is not null
),

measured as (select distinct position, reading from stated),

-- A block is the rows between a candidate and the one before it.
blocks as (
    select place, position, reading, sum(term) as total, count(*) as row_count, count_if(term <> 0) as terms, max(term) as greatest
    from (
        select
            candidates.place,
            position,
            reading,
            if(reading = 'count', 1, {{ figure('data.cells[position]' | safe, 'reading' | name) }}) as term
        from (select * from {{ cells }} anti join {{ candidates }} using (source_row)) as data
        asof join {{ candidates }} as candidates on data.source_row < candidates.source_row
        cross join measured
        where not data.is_header and {% if key %}data.cells[{{ key }}] is not null{% else %}list_count(data.cells) > 0{% endif %}

    )
    group by all
),

running as (
    select
        place,
        position,
        reading,
        sum(coalesce(total, 0)) over above as total,
        sum(coalesce(row_count, 0)) over above as row_count,
        sum(coalesce(terms, 0)) over above as terms,
        max(greatest) over above as greatest
    from (select place from {{ candidates }} union all select 0)
    cross join measured
    left join blocks using (place, position, reading)
    window above as (partition by position, reading order by place asc)
),

starts as (
    select position, reading, total, min(place) as place, min(row_count) as row_count, min(terms) as terms
    from running
    group by all
)

select
    stated.place,
    stated.position,
    bool_or(starts.place is not null) as adds_up,
    coalesce(max(running.row_count - starts.row_count), 0) as row_count,
    coalesce(max(running.terms - starts.terms), 0) as terms,
    bool_and(figure > greatest(running.greatest, 1)) as is_greatest
from stated
inner join running using (place, position, reading)
left join starts
    on starts.position = stated.position
    and starts.reading = stated.reading
    and starts.total = running.total - figure
    and starts.place < stated.place
group by all
