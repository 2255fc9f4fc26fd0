select item, label from {{ items }} inner join {{ labels }} using (rank)
