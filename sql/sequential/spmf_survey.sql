-- One row: the first line that is neither a comment nor a sequence, and whether items are named.
select
    min(number) filter (
        where not regexp_full_match(
            line, '\s*([#%@].*|((<\d{1,18}>\s+([^\s<-]\S*\s+)*-1\s+)*|(([^\s<-]\S*\s+)*-1\s+)*)-2\s*)?'
        )
    ),
    bool_or(starts_with(line, '@ITEM='))
from {{ lines }}
