-- Not truncate, which would block readers, and show an older snapshot an empty table.
delete from {{ table }};
{% with is_view = false, columns = comments %}
{% include 'catalog/comment.sql' %}
{% endwith %}
