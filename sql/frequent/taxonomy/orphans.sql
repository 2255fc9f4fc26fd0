select count(*) from (select rank from {{ parents }} group by rank having count(*) = 1)
