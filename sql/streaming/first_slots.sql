-- One row per item, the commonest first.
select rank - 1 as slot, item, line_count from {{ items }}
