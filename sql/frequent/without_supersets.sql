-- One row per itemset that no itemset but itself holds.
select codes, count
from {{ sets }}
where id in (select id from {{ counts }} where count = 1) and len(codes) <= {{ max_size }}
