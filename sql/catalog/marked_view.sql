-- The query's rows, with a mark that stays in the view's definition.
select * from {{ query }} where {{ mark }} is not null
