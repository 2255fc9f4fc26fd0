-- One row per set that may have become frequent, and whose count is not kept.
select slots::integer[] as slots from {{ possible }} anti join {{ sets }} using (slots)
