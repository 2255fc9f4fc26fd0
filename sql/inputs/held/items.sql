select rank::integer as rank, item::{{ item_type | safe }} as item, line_count from {{ items }}
