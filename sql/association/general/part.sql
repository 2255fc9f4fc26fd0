-- One row per rule whose consequent has this turn.
select * from {{ rules }} where hash(consequent) % {{ of }} = {{ turn }}
