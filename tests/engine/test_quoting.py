import jinja2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sqlmine.engine.quoting import name, quote
from sqlmine.engine.templates import render


@settings(max_examples=200)
@given(st.text(st.sampled_from("a'\"\\\n\r\t;-%{}$<&é\0")))
def test_text_comes_back_as_it_went_in(con, text):
    assert con.sql(f"select {quote(text)}").fetchall() == [(text,)]
    if text and "\0" not in text:
        assert con.sql(f"select 1 as {quote(name(text))}").columns == [text]


def test_a_plain_string_in_a_template_is_a_literal():
    assert render("engine/tables.select", relation="t; <b>") == "select * from 't; <b>'\n"


def test_a_misspelt_name_fails():
    with pytest.raises(jinja2.UndefinedError):
        render("engine/tables.select")
    with pytest.raises(TypeError, match="relatoin"):
        render("engine/tables.select", relatoin=name("t"))
