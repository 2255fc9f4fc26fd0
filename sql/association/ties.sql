{# Finding attributes of which one all but determines another. #}

{% macro attributes(items, columns) %}
-- One row per item column=value, with its column's number.
select rank, any_value(item) as item, any_value(line_count) as line_count, arg_max(number, len(title))::integer as attribute
from {{ items }}
inner join (select unnest({{ columns }}::varchar[]) as title, unnest(range(1, {{ columns | length + 1 }})) as number)
    on split_part(title, '=', 1) = split_part(item, '=', 1) and starts_with(item, title || '=')
group by rank
{% endmacro %}

{% macro suspects(sets, attributes, dictionary) %}
-- One row per two attributes where a value of the first nearly always comes with one of the second.
with items as (select code, count, attribute from {{ dictionary }} inner join {{ attributes }} using (rank))

select distinct first.attribute as known, second.attribute as guessed
from (
    select count, basket_count, unnest(codes) as first_code, unnest(list_reverse(codes)) as second_code
    from {{ sets }}
    where size = 2
) as pairs
inner join items as first on first.code = first_code
inner join items as second on second.code = second_code
where 1 - pairs.count / first.count < 0.1 * (1 - second.count / basket_count)
{% endmacro %}

{% macro tied(suspects, attributes, lines, errors_left) %}
-- One row per two attributes of which one all but determines the other, by Goodman and Kruskal's
-- lambda: guess the second's commonest value, with and without knowing the first.
with cells as materialized (
    select basket, attribute, item, line_count from {{ lines }} inner join {{ attributes }} using (rank)
),

joint as materialized (
    select known, guessed, first.item as known_item, second.item as guessed_item, count(*) as rows
    from {{ suspects }}
    inner join cells as first on first.attribute = known and first.line_count > 1
    inner join cells as second  -- On one number, or the optimizer may join on a part of it first.
        on (second.attribute::bigint << 32) + second.basket = (guessed::bigint << 32) + first.basket
    group by all
),

knowing as (
    select known, guessed, sum(errors) as errors
    from (select known, guessed, sum(rows) - max(rows) as errors from joint group by known, guessed, known_item)
    group by all
),

blind as (
    select known, guessed, sum(rows) - max(rows) as errors
    from (select known, guessed, sum(rows) as rows from joint group by known, guessed, guessed_item)
    group by all
)

select distinct least(known, guessed) as low, greatest(known, guessed) as high
from knowing
inner join blind using (known, guessed)
where blind.errors > 0 and knowing.errors * {{ errors_left.denominator }} <= blind.errors * {{ errors_left.numerator }}
{% endmacro %}

{% macro by_code(tied, attributes, dictionary) %}
-- One row. Each attribute is tied with itself, as its values exclude each other.
select list(ties order by code asc) as ties_of
from (
    select code, list_distinct(list((low::bigint << 32) + high) || [any_value(attribute)]) as ties
    from {{ dictionary }}
    left join {{ attributes }} using (rank)
    left join (select *, unnest([low, high]) as attribute from {{ tied }}) using (attribute)
    group by code
)
{% endmacro %}
