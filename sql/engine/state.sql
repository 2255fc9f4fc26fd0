-- One row. The transaction number changes from one statement to the next unless one is open.
select txid_current(), current_setting('threads'), current_setting('memory_limit')
