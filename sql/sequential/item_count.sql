select count(distinct item) from {{ items }}
