{% from 'inputs/macros.sql' import item_text %}
select coalesce(list({{ item_text('item' | name, item_type) }}), []) from {{ items }}
