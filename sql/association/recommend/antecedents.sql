-- One row per antecedent whose every item is in some basket.
select id, list_sort(list(key), 'asc') as keys
from (
    select id, segment, len(needs) as size, unnest(needs) as text
    from (select distinct on (id) id, segment, needs from {{ offers }})
)
inner join {{ known }} using (segment, text)
group by id
having count(*) = any_value(size)
