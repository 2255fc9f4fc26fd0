create temporary table {{ table }} as
{{ query }}
