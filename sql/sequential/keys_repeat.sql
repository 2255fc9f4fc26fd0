select exists (
    select {% for key in keys %}{{ key }}, {% endfor %}
    from {{ source }}
    where {% for key in keys %}{{ key }} is not null{% if not loop.last %} and {% endif %}{% endfor %}

    group by all
    having count(*) > 1
)
