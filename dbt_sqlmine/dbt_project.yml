name: sqlmine
require-dbt-version: ">=1.10.0"
macro-paths: [macros]
