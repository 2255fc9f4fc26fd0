copy {{ table }} ({% for column in columns %}{{ column | name }}{% if not loop.last %}, {% endif %}{% endfor %})
from stdin (format csv)
