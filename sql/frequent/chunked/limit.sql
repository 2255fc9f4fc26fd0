select {{ column }}::uinteger from {{ limits }} order by slot asc
