-- One row per basket of too many items. Only those with too many lines need a distinct count.
select basket, count(*) as line_count, count({% if has_rows %}distinct source_row{% else %}*{% endif %}) as row_count
from {{ lines }}
where basket in (select basket from {{ lines }} group by basket having count(*) > {{ max_width }})
group by basket
having count(distinct item) > {{ max_width }}
