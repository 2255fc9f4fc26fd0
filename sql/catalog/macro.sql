create or replace macro {{ place }}{{ definition }};
comment on macro table {{ place }} is {{ comment }};
