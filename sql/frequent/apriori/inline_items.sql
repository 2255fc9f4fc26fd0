-- The first level, with each item's whole bitmap in its row.
select * from {{ levels[0] }} inner join (select key, bits from {{ bitmaps }}) using (key)
