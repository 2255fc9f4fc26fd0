select count(*) from {{ best }} where rank = 1
