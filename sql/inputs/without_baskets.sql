-- One row per line of the other baskets.
select * from {{ lines }} anti join {{ baskets }} using (basket)
