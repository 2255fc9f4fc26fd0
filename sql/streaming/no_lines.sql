select * from {{ lines }} limit 0
