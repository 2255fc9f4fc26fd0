alter table {{ table }} alter column {{ column | name }} type {{ type | safe }}
