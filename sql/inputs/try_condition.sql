describe select 1 from {{ source }} where {{ condition }} is not true
