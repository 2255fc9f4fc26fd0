-- One row per set that reaches its threshold.
select slots, count from {{ counted }} inner join {{ limits }} on slot = slots[-1] where count >= min_count
