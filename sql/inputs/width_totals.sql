select width, sum(baskets)::bigint, sum(sampled)::bigint from {{ widths }} group by width order by width asc
