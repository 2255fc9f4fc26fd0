row_number() over ()
