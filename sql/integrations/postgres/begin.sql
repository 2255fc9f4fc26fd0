-- The delete must see the rows of an export that this one waited for. No wait is without end.
set transaction isolation level read committed;
set local standard_conforming_strings = on;
select set_config('lock_timeout', '60s', true) where current_setting('lock_timeout') = '0'
