select enum_range(null::{{ type | safe }})
