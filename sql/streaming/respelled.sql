-- One row per line, under the stream's name for its batch.
select lines.* replace (coalesce(name, batch) as batch)
from {{ lines }} as lines
left join (select unnest({{ spellings }}) as spelling, unnest({{ names }}) as name) on spelling = batch
