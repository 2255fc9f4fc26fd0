select * from {{ lines }} semi join {{ keys }} using (basket)
