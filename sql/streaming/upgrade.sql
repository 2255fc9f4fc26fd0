-- One row per row of a table of format 1, as format 2 has it. Its baskets have no keys. Nor do the
-- stored batches keep their fingerprints, so each is read again, with keys, if the source has it.
{% if is_lines %}
select *, null::varchar as basket_key from {{ table }}
{% else %}
select * replace (if(is_held, null, fingerprint) as fingerprint) from {{ table }}
{% endif %}
