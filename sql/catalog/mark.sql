-- Keeps a mark in the table's definition. The default is still NULL.
alter table {{ table }} alter column {{ column | name }} set default case when false then {{ mark }} end
