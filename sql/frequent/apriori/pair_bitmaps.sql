{% from 'frequent/apriori/macros.sql' import key %}
{% from 'frequent/macros.sql' import number %}
-- One row per word of the bitmap of a frequent pair that has a sibling. No other needs one.
with pairs as (
    select key, parent_id, item
    from {{ levels[1] }}
    where count >= {{ min_count }}
    qualify count(*) over (partition by parent_id) > 1
),

intersected as (
    select pairs.key, rarer.word, rarer.bits & other.bits as bits
    from pairs
    inner join {{ levels[0] }} as parent on {{ number('parent') }} = pairs.parent_id
    inner join {{ bitmaps }} as rarer on rarer.key = parent.item
    inner join {{ bitmaps }} as other
        on {{ key('other.word', 'other.key', vocabulary) }} = {{ key('rarer.word', 'pairs.item', vocabulary) }}
    offset 0  -- Keeps the filter below out of the join, which can then be a plain array look-up.
)

select * from intersected{% if word_bits < 128 %} where bits <> 0{% endif %}
