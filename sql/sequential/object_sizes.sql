-- One row per object that has events.
select object, count(*) as event_count from {{ rows }} group by object
