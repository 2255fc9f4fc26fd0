select slots from {{ sets }} where id >= {{ first }} and id < {{ end }} order by id asc
