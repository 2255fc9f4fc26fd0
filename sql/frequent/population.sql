{% from 'frequent/macros.sql' import join_segments, per_segment %}

{% macro lines(parents, segments, value, lines, excluded, nodes) %}
-- One row per line and node that it counts for: its item's, and each ancestor's.
select
    lines.basket,
    {% if parents %}parents.node{% else %}lines.rank as node{% endif %},
    {% if segments %}segments.segment{% else %}1 as segment{% endif %},
    {% if value %}lines.{{ value }}{% else %}null{% endif %} as value
from {{ lines }} as lines
{% if parents %}
inner join {{ parents }} as parents on parents.rank = lines.rank
{% endif %}
{% if segments %}
{{ join_segments(segments, 'lines.carried') }}
{% endif %}
where
    lines.rank is not null
{% if excluded %}
    and lines.rank not in (select node from {{ nodes }} where flags & {{ excluded }} <> 0)
    {% if parents %}
    and parents.node not in (select node from {{ nodes }} where flags & {{ excluded }} <> 0)
    {% endif %}
{% endif %}
{% endmacro %}

{% macro counts(exact, lines) %}
-- One row per segment and node, with its lines or, if `exact`, its baskets.
select segment, node, count({% if exact %}distinct basket{% else %}*{% endif %}) as line_count
from {{ lines }}
group by segment, node
{% endmacro %}

{% macro items(counts, floors, nodes, ceilings) %}
-- One row per segment and node. Those that may be frequent, the open ones, rank first.
with counts as (
    select segment, node, sum(line_count)::bigint as line_count from {{ counts }} group by segment, node
)

select
    line_count >= {{ per_segment(floors) }} as is_open,
    (row_number() over (order by is_open desc, line_count desc, segment asc, node asc))::integer as rank,
    segment, node, line_count, item, label, flags
from counts
inner join {{ nodes }} using (node)
{% if ceilings %}
where line_count <= {{ per_segment(ceilings) }}
{% endif %}
{% endmacro %}

{% macro encode(lines, items) %}
-- One row per line that is left, with its item's new rank.
select basket, rank, value
from {{ lines }} as lines
inner join {{ items }} as items
    on (items.segment::bigint << 32) + items.node = (lines.segment::bigint << 32) + lines.node
{% endmacro %}

{% macro bare_lines(lines) %}
select basket, rank from {{ lines }}
{% endmacro %}

{% macro vocabulary(items, ratio) %}
-- One row per item that may be frequent. `reach` is the commonest item that it may be with.
select
    own.rank,
    (row_number() over (order by segment asc, item asc))::integer as code,
    item,
    own.line_count,
    segment,
    node,
    flags,
    {%+ if ratio %}common.rank{% else %}1{% endif %} as reach
from {{ items }} as own
{% if ratio %}
asof inner join (select line_count, min(rank) as rank from {{ items }} where is_open group by line_count) as common
    on own.line_count::hugeint * {{ ratio.denominator }} >= common.line_count::hugeint * {{ ratio.numerator }}
{% endif %}
where is_open
{% endmacro %}

{% macro plain_vocabulary(items, floor, as_codes) %}
-- The same, where no option changes the items.
select
    rank,
    {%+ if as_codes %}item{% else %}(row_number() over (order by item asc)){% endif %}::integer as code,
    item,
    line_count,
    1 as segment,
    rank as node,
    0::tinyint as flags,
    1 as reach
from {{ items }}
where line_count >= {{ floor }}
{% endmacro %}

{% macro fit_in_codes(items) %}
select count(*) = count(try_cast(item as integer)) from {{ items }}
{% endmacro %}

{% macro conflicts(overlaps, vocabulary) %}
-- One row per two items of a segment whose nodes overlap, each way round.
select own.rank, other.rank as other
from (select node, other from {{ overlaps }} union all select other, node from {{ overlaps }}) as pairs
inner join {{ vocabulary }} as own using (node)
inner join {{ vocabulary }} as other on other.node = pairs.other and other.segment = own.segment
{% endmacro %}
