-- One row per line of one part.
select * from {{ lines }} where part = {{ part }}
