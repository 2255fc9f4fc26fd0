-- One row: a batch that names a month or a weekday, that has several numbers and no year first, or
-- that is worded otherwise than the numbered ones.
with worded as (
    select {{ column }} as batch, regexp_replace(lower({{ column }}), '\d+', '0', 'g') as wording from {{ batches }}
)

select min(batch)
from worded
where wording <> (select mode(wording) from worded where contains(wording, '0'))
    or regexp_matches(batch, '^\D*\d{1,3}\D+\d')
    or regexp_matches(
        wording,
        '(^|\PL)(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?'
        || '|oct(ober)?|(nov|dec)(ember)?|(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?)(\PL|$)'
    )
