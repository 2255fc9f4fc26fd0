shop:
  target: local
  outputs:
    local:
      type: duckdb
      path: demo.duckdb
      schema: marts
      threads: 4
