{% from 'frequent/apriori/macros.sql' import key %}
{% from 'frequent/macros.sql' import number %}
-- One row per word of the bitmap of a candidate that needs counting: the baskets that its parent
-- shares with the parent's sibling. A basket that holds no two siblings can hold no candidate,
-- now or later, and so drops out of the scan: this is transaction reduction.
with members as materialized (
    select
        {{ number('level') }}::integer as id, item, place, word, bits,
        parent_id * {{ words }} + word as family
    from {{ bitmaps }}
    inner join {{ levels[-1] }} as level using (key)
    where count >= {{ min_count }}{% if join == 'prefix' %} and not is_free{% endif %}

),

intersected as (
    select {{ key('low.id', 'high.item', vocabulary) }} as key, low.word, low.bits & high.bits as bits
    from members as low
    inner join members as high on low.family = high.family and low.place < high.place
{% if word_bits < 128 %}
    where low.bits & high.bits <> 0
{% endif %}
)

select * from intersected{% if pruned and pruned.row_count %} anti join {{ pruned }} using (key){% endif %}
