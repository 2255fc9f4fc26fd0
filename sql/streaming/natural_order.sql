{# Text with its numbers padded, so that "week 10" follows "week 9". #}
regexp_replace(regexp_replace({{ column }}, '\d+', repeat('0', 20) || '\0', 'g'), '0*(\d{20})', '\1', 'g')
