select * from {{ first }} union all select * from {{ second }}
