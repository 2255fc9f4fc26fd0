-- One row per basket of these lines, with its key.
select basket, * exclude (basket) from {{ keys }} semi join {{ lines }} using (basket)
