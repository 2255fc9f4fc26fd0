{{ column }}::{{ type | safe }}
