-- One row per line in a basket that holds one of the roots, with baskets and items numbered from 0.
select number::uinteger as basket, (rank - 1)::uinteger as slot
from {{ lines }}
inner join (
    select basket, row_number() over () - 1 as number
    from (select distinct basket from {{ lines }} where rank > {{ roots.start }} and rank <= {{ roots.stop }})
) using (basket)
where rank <= {{ item_count }}
