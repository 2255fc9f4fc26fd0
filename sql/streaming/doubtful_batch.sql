-- One row: a batch that names a month or a weekday, or has several numbers and no year first.
select min({{ column }})
from {{ batches }}
where regexp_matches(
    lower({{ column }}),
    '(^|\PL)(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?'
    || '|oct(ober)?|(nov|dec)(ember)?|(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?)(\PL|$)'
    || '|^\D*\d{1,3}\D+\d'
)
