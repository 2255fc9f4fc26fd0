-- The pairs of frequent items that fall in frequent buckets. Their numbers go round the buckets.
select coalesce(sum(({{ pairs }} - bucket + {{ bucket_count - 1 }}) // {{ bucket_count }}), 0) from {{ buckets }}
