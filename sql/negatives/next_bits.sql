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
