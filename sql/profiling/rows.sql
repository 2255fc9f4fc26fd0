-- One row per attribute.
select unnest(from_json({{ rows }}, {{ structure }}), max_depth := 2)
