-- One row per batch that the stream has ever seen, and not forgotten.
select * {% if is_mined %}replace (false as is_recent){% endif %} from {{ plan }} where is_known
