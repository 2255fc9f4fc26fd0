-- Fails, and so aborts the transaction.
select error('Only some of the tables were written.')
