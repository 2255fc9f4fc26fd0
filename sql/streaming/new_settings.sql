select
    {{ version }} as format_version,
    {{ reading }}::json as reading,
    {{ question }} as question,
    {{ bound }}::bigint as bound,
    {{ max_size }}::bigint as max_size
