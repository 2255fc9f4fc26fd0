-- One row per line of a range of objects, in order.
select * from {{ rows }}
where object between {{ ends[0] }} and {{ ends[1] }}
order by object asc, time asc, code asc
