packages:
  - local: ../dbt_sqlmine
