describe select * from {{ relation }}
