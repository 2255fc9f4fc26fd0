drop macro table if exists {{ place }}
