-- One row per basket, with its number of lines: at least its width, since a line may repeat.
select basket, count(*) as line_count from {{ lines }} group by basket
