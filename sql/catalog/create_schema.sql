create schema if not exists {{ database | name }}.{{ schema | name }}
