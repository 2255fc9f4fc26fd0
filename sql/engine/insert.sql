insert into {{ table }}
{{ query }}
