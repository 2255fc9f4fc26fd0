-- One row: whether some pair is frequent.
select count(*) > 0 from {{ tally.sets }} where len(slots) = 2 and count >= {{ tally.threshold }}
