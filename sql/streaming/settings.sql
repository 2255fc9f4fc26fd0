-- One row: the settings as a struct, whatever columns their version has.
select any_value(settings) from {{ settings }} as settings
