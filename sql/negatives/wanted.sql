select codes from {{ sets }} where is_wanted
