-- One row per item as the parts spell it, with its rank among all the baskets.
select distinct spelled as item, rank from {{ stock }} inner join {{ items }} using (item)
