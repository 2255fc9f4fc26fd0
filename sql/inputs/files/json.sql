-- One row per record. Types come from every record, and only ISO text is taken for a time.
select *
from read_json(
    {{ paths }}, sample_size = -1, maximum_sample_files = -1, union_by_name = true,
    dateformat = '%Y-%m-%dT', timestampformat = '%Y-%m-%dT%H:%M:%S', map_inference_threshold = -1,
    field_appearance_threshold = 0
)
