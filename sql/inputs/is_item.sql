{% from 'inputs/macros.sql' import match_text %}
-- One row: whether this text names one of the items.
select count(*) > 0
from {{ items }}
where {{ match_text('item' | name, item_type, as_number) }} = {{ match_text(text, 'VARCHAR', as_number) }}
