-- One row per name that fits no node, with the labels that are most like it.
with unknown as (
    select unnest({{ named }}) as name
    except
    select unnest([text, label]) from {{ nodes }}
)

select
    name,
    (
        select arg_max(label, likeness, 3)
        from (
            select label, greatest(
                jaro_winkler_similarity(lower(name), lower(text)),
                jaro_winkler_similarity(lower(name), lower(label))
            ) as likeness
            from {{ nodes }}
        )
        where likeness > 0.85
    )
from unknown
order by name asc
