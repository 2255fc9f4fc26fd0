select basket, key from {{ lines }} inner join {{ known }} using (segment, text)
