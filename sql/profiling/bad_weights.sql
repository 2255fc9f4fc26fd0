select count(*) from {{ rows }} where {{ weight }} < 0
