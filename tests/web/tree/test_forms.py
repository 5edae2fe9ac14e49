from email import message_from_bytes

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rubberneck.web import urls
from rubberneck.web.tree import forms
from rubberneck.web.tree.selectors import compile_css
from tests.support.pages import tree

PAGE = "http://h/a/page?old=1#top"
BUTTONS = "<input name=q value=1><button name=do value=find></button><button name=do value=all id=all></button>"
SENT = {
    "<input type=hidden name=a value=' 1\n'><input name=b value='x\ny'><input name=c>": "a=+1%0D%0A&b=xy&c=",
    "<input name=a disabled><input value=nameless><input type=reset name=r><button type=button name=b></button>": "",
    "<fieldset disabled><legend><input name=a></legend><p><input name=b></fieldset>": "a=",
    "<template><input name=a></template><datalist><input name=b></datalist>": "b=",
    "<input type=CHECKBOX name=a checked><input type=checkbox name=a value='' checked><input type=checkbox name=b>": (
        "a=on&a="
    ),
    "<input type=radio name=a value=1 checked><input type=radio name=a value=2 checked>": "a=2",
    "<select name=s><option disabled>no<option> one \n two <option>x</select>": "s=one+two",
    "<select name=s><option selected>1<option selected value=''>2</select>": "s=",
    "<select name=s><option selected disabled>Pick<option>2</select><select name=t></select>": "",
    "<select name=s multiple><option selected>1<option selected>2<optgroup disabled><option selected>3</select>": (
        "s=1&s=2"
    ),
    "<select name=s multiple><option>1</select><select name=t size=3><option>1</select>": "",
    "<textarea name=t>\n<b>\n&amp;</textarea>": "t=%3Cb%3E%0D%0A%26",
    "<input type=submit name=a value=A disabled><input type=submit name=b><button name=c></button>": "b=Submit",
    "<input type=image name=go>": "go.x=0&go.y=0",
    "<input type=file name=f value=x><input type=hidden name=_charset_><input name=d dirname=dir>": (
        "f=&_charset_=UTF-8&d=&dir=ltr"
    ),
    "<input type=range name=r max=10><input type=color name=c><input type=email name=e value=' a '>": (
        "r=5&c=%23000000&e=a"
    ),
}


def submit(markup, overrides=None, css="form", encoding="utf-8"):
    element = compile_css(css)(tree(markup))[0]
    return forms.submission(element, PAGE, "http://h/base/", overrides or {}, encoding)


@pytest.mark.parametrize("markup", SENT)
def test_controls(markup):
    sent = submit(f"<form method=POST>{markup}</form>")
    assert sent == ("POST", "http://h/a/page?old=1", SENT[markup].encode(), "application/x-www-form-urlencoded")


@pytest.mark.parametrize(
    ("attributes", "url"),
    [("", "a/page"), ("action=''", "a/page"), ("action='find?x=1#y'", "base/find"), ("method=put", "a/page")],
)
def test_get_replaces_the_query(attributes, url):
    assert submit(f"<form {attributes}><input name=q value='a b'>") == ("GET", f"http://h/{url}?q=a+b", b"", None)


def test_the_form_attribute_decides_where_a_control_belongs():
    markup = "<input name=a form=f><form id=f><input name=b><input name=c form=g></form><input name=d>"
    assert submit(markup).url == submit(markup, css="[name=a]").url == "http://h/a/page?a=&b="


def test_forms_that_wrap_table_rows_keep_their_controls():
    row = "<form><input type=hidden name=id value={0}><tr><td><input id=q{0} name=q></td></tr></form>"
    markup = f"<table>{row.format(1)}{row.format(2)}</table><input name=outside>"
    assert submit(markup).url.endswith("?id=1&q=")
    assert submit(markup, css="#q2").url.endswith("?id=2&q=")


def test_overrides_replace_remove_and_add():
    markup = "<form><input name=a><input name=b><input name=a><input name=c><input name=d>"
    assert submit(markup, {"new": "1", "a": ["x", "y"], "b": None, "c": ""}).url.endswith("?a=x&a=y&c=&d=&new=1")


@pytest.mark.parametrize(
    ("css", "overrides", "query"),
    [
        ("div", {}, "q=1&do=find"),
        ("input", {}, "q=1&do=find"),
        ("#all", {}, "q=1&do=all"),
        ("form", {"do": "all"}, "q=1&do=all"),
        ("form", {"do": None}, "q=1"),
        ("form", {"next": "go"}, "q=1&next=go"),
        ("form", {"__EVENTTARGET": "pager"}, "q=1&__EVENTTARGET=pager"),
    ],
)
def test_one_button_is_pressed(css, overrides, query):
    markup = f"<div><form>{BUTTONS}<input type=submit name=next value=go></form></div>"
    assert submit(markup, overrides, css).url.partition("?")[2] == query


def test_a_button_can_send_the_form_elsewhere():
    sent = submit("<form><input name=a value='1 2'><button formaction=/b formmethod=post formenctype=text/plain>")
    assert sent == ("POST", "http://h/b", b"a=1 2\r\n", "text/plain")


def test_values_go_in_the_pages_encoding_unless_the_form_names_one():
    assert submit("<form><input name=q value=é茶>", encoding="windows-1252").url.endswith("q=%E9%26%2333590%3B")
    assert submit("<form accept-charset='x, UTF-8'><input name=q value=é>", encoding="gbk").url.endswith("q=%C3%A9")


def test_multipart():
    markup = "<form method=post enctype=multipart/form-data><input name='a\"\n' value=é><input type=file name=f>"
    sent = submit(markup)
    parts = message_from_bytes(f"Content-Type: {sent.content_type}\r\n\r\n".encode() + sent.body).get_payload()
    assert [
        (part.get_param("name", header="content-disposition"), part.get_filename(), part.get_payload(decode=True))
        for part in parts
    ] == [("a%22%0D%0A", None, "é".encode()), ("f", "", b"")]
    assert submit(markup) == sent


@pytest.mark.parametrize(
    ("markup", "css", "message"),
    [
        ("<p>a</p><form></form>", "p", "<p> is not a form"),
        ("<form></form><form></form>", "body", "holds 2 forms"),
        ("<form action='javascript:go()'>", "form", "not sent to a web address"),
        ("<form method=dialog>", "form", "not sent to a web address"),
    ],
)
def test_what_is_not_a_form(markup, css, message):
    with pytest.raises(forms.NotAForm, match=message):
        submit(markup, css=css)


def test_a_malformed_action():
    with pytest.raises(urls.BadUrl):
        submit("<form action='http://[x'>")


@given(st.lists(st.tuples(st.text(), st.text())))
def test_decode_undoes_encode(pairs):
    assert forms.decode(forms.encode(pairs)) == pairs


def test_encode_and_decode():
    assert forms.encode([("a b", "*~é")], "latin1") == b"a+b=*%7E%E9"
    assert forms.decode(b"a=%E9&&flag&b=1=2") == [("a", "é"), ("flag", ""), ("b", "1=2")]
