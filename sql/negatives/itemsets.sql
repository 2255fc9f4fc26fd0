{% from 'frequent/macros.sql' import as_uuid, look_up, per_segment %}
{# The steps around extend.sql: see negatives/itemsets.py. #}

{% macro positive(itemsets, items, max_size) %}
-- One row per set of present items that has room for an absent one: the empty set too.
-- `codes` is every item that a set names; `literals` marks the absent ones by a higher code.
select codes, codes as literals, 0 as last_absent, items.segment, itemsets.count
from {{ itemsets }} as itemsets
inner join {{ items }} as items on items.code = codes[1]
{% if max_size %}
where len(codes) < {{ max_size }}
{% endif %}
union all
select distinct []::integer[], []::integer[], 0, segment, basket_count from {{ items }}
{% endmacro %}

{% macro sure_count(thresholds, parents, items, baskets) %}
-- A lower bound on the sets with one absent item. To fail, an item must be in more of a set's
-- baskets than the set can spare, and those baskets hold only so many items.
select coalesce(sum(greatest(
    frequent - len(codes) - count * widest // (count - {{ per_segment(thresholds) }} + 1), 0
)), 0)
from {{ parents }}
inner join (select segment, count(count) as frequent from {{ items }} group by segment) using (segment)
cross join (select max(lines) as widest from (select count(*) as lines from {{ baskets.lines }} group by basket))
where count >= {{ per_segment(thresholds) }}
{% endmacro %}

{% macro first_bits(covers, words, items, parents) %}
-- One row per set and word of baskets that hold it. The empty set needs only those baskets that
-- it could lose: the ones with an item.
select id, word, bits from {{ covers }}
union all
select parents.id, word, bit_or(bits)
from {{ words }} as words
inner join {{ items }} as items on items.rank = words.key
inner join {{ parents }} as parents on parents.segment = items.segment and len(parents.codes) = 0
group by parents.id, word
{% endmacro %}

{% macro next_bits(children, bits, words, max_size) %}
-- One row per set and word of baskets that hold it: its parent's, less those with its last item.
select children.id, parent.word, parent.bits & ~coalesce(words.bits, 0::ubigint) as bits
from {{ children }} as children
inner join {{ bits }} as parent on parent.id = children.parent_id
left join {{ words }} as words on words.key = children.rank and words.word = parent.word
where
    parent.bits & ~coalesce(words.bits, 0::ubigint) <> 0
{% if max_size %}
    and len(children.codes) < {{ max_size }}
{% endif %}
{% endmacro %}

{% macro literals(items, last_code) %}
-- One row per code: each item, and then each item's absence.
select * from {{ items }}
union all
select * replace (
    code + {{ last_code }} as code,
    'not ' || label as label,
    unhex(md5(fingerprint::bit::blob))::bit::uhugeint as fingerprint,
    basket_count - count as count
)
from {{ items }}
{% endmacro %}

{% macro family(positive, levels, required, dictionary) %}
-- One row per itemset, positive or negative. A negative one is wanted if it names an item of
-- each required flag.
select codes, count, false as is_wanted from {{ positive }}
{% for level in levels %}
union all
select
    codes::integer[],
    count,
    list_aggregate({{ look_up('flags_of') }}, 'bit_or') & {{ required }} = {{ required }}
from (select literals as codes, count from {{ level }})
cross join {{ dictionary }}
{% endfor %}
{% endmacro %}

{% macro table(sets, min_size) %}
-- One row per negative itemset of the sizes asked for.
select
    segment,
    {{ as_uuid('fingerprint' | name) }} as itemset_id,
    items as present,
    absent,
    label,
    size::integer as size,
    count,
    count::double / basket_count as support
from {{ sets }}
where is_wanted and size >= {{ min_size }}
{% endmacro %}
