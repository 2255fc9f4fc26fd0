select {{ time }} as time from {{ source }}
