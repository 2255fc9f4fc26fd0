-- One row, unless some cell cannot be read or holds a NUL.
select count(if(contains(concat(*columns(*)), chr(0)), error('A NUL.'), null)) from {{ rows }}
