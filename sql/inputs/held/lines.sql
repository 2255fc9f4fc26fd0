select basket::integer as basket, slot::integer + 1 as rank from {{ frame }}
