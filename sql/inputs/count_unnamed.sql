select count(*) from {{ labels }} where is_unnamed
