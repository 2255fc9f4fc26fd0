select id, keys from {{ antecedents }} where id in (select id from {{ contenders }})
