delete from {{ table }} where batch in (select batch from {{ dropped }});
insert into {{ table }} by name select * from {{ lines }}
