import pytest

CASES = {
    "<table><tr><th>Net weight<td>2 kg": "2 kg",
    "<table><tr><td>Size<td>L<td><b>NET WEIGHT :</b><td>2 kg": "2 kg",
    "<table><tr><td>Net weight<td>:<td>2 kg": "2 kg",
    "<table><tr><th><a>Net</a> <span>weight</span><i></i><td>2 kg": "2 kg",
    "<table><tr><th>Net weight<th>Size<tr><td>2 kg<td>L": "2 kg",
    "<table><tr><th>Net weight<td><tr><th>Size<td>L": None,
    "<a>Net weight</a> <a>Help</a><table><tr><th>Net weight<td>2 kg": "2 kg",
    "<dl><dt>Net weight:<dd>2 kg<dt>Size<dd>L": "2 kg",
    "<dl><dt>Net weight<dt>Size<dd>L": None,
    "<p><b>Net weight:</b> 2 kg</p><p>more": "2 kg",
    "<p><b>Net weight</b>: <i>2</i> kg<br>more": "2 kg",
    "<p><b>Net weight:</b> 2 kg <b>Size:</b> L": "2 kg",
    "<p><b>Net weight:</b> <b>2 kg</b>": "2 kg",
    "<p><b>Net weight</b> 2 kg <b>Size</b> L": "2 kg",
    "<p><b>Net weight:</b><br>2 kg<br>more": "2 kg",
    "<p><b>Net weight:</b><br><b>Size:</b> L": None,
    "<p><b>Net weight:</b></p><p><b>Size:</b> L</p>": None,
    "<p><span>Net weight</span><span>2 kg</span><span>Size</span><span>L</span>": "2 kg",
    "<div><div><span>Net weight</span></div> <div>2 kg</div></div>": "2 kg",
    "<div><div>Net weight</div><div></div></div><div>Size</div>": None,
    "<div><p>In stock</p><p>Net weight:</p></div><div><h2>Reviews</h2><p>None yet</p></div>": None,
    "<div><p>Net weight</p></div><div><h2>2 kg</h2></div>": "2 kg",
    "<h3>Net weight</h3><!-- c --><p>2 kg</p><p>more": "2 kg",
    "<label>Net weight</label><input value='2 kg'>": "2 kg",
    "<li>Net weight: 2 kg</li>": "2 kg",
    "<p>Size: L<br>Net weight: <b>2 kg</b><br>more": "2 kg",
    "<p>Net weight: <b>2 kg</b> Size: <b>L</b>": "2 kg",
    "<p><b>Net weight:</b> <span>2</span> <i>kg</i><br>more": "2 kg",
    "<p><b>Net weight:</b> <span>2 kg</span> <button>Edit</button>": "2 kg",
    "<p><b>Net weight:</b> 2 kg <strong>Size:</strong> L": "2 kg",
    "<li><i></i> Net weight <b>2 kg</b><li>Size <b>L</b>": "2 kg",
    "<p>Net weight <a>help</a><p>Net weight: 2 kg": "2 kg",
    "<li><span>Net weight &rlm; : &lrm;</span><span>2 kg</span>": "2 kg",
    "<table><tr><th>Sold by<td>Net weight<th>Size<td>L<tr><th>Net weight<td>2 kg": "2 kg",
    "<table><tr><th>Tea<th>Net weight<th>Size<tr><th>Sencha<td>2 kg<td>L": "2 kg",
    "<table><tr><th>Net weight<th>2 kg<tr><th>Size<td>L": "2 kg",
    "<table><tr><th>Net weight <span>(kg)</span><td>2": None,
    "<p>Net weight<sup>[1]</sup>": None,
    "<p><b>Net weight limit:</b> 9 kg": None,
    "<script>Net weight: 9</script>": None,
}


@pytest.mark.parametrize("markup", CASES)
def test_the_value_beside_a_label(value, markup):
    assert value(markup, "{label: Net weight}") == CASES[markup]


def test_later_steps_work_inside_the_value(value):
    body = "<p><b>By:</b> <a href=/k>Kim</a>, <a href=/l>Lee</a><br><a>no</a></p><dl><dt>Tags<dd>a<dd>b<dt>X<dd>c"
    assert value(body, "{label: by, css: a, many: true}") == ["Kim", "Lee"]
    assert value(body, "{label: by, type: url}") == "http://shop.test/k"
    assert value(body, "{label: 'tags:', many: true}") == ["a", "b"]


def test_a_label_stays_inside_its_item(read):
    body = "<li><i>1</i><b>Size:</b></li><li><i>2</i><b>Size:</b> L</li>"
    assert [item["v"] for item in read(body, "each: li\nfields: {n: i, v: {label: Size}}").items] == [None, "L"]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<div><input type=checkbox name=a id=a checked><label for=a>Sold</label></div><p>Help", "true"),
        ("<label><input type=checkbox name=a> Sold</label><a href=/x>Delete</a>", "false"),
        ("<input type=checkbox id=fold><label for=fold>Sold</label><div>In May</div>", "In May"),
        ("<label><input type=checkbox name=a> Sold</label><p>Sold: 12", "12"),
        ("<nav><table><tr><th>Sold<td>Add</table></nav><label for=a>Sold</label><input id=a value=15>", "15"),
        ("<input id=a value=15><label for=a>Sold</label><p>Help", "15"),
        ("<label>Sold <select><option>No<option selected>Yes</select></label>", "Yes"),
        ("<label for=a>Sold:</label><div><select id=a multiple><option>No</select><a href=/x>Add</a></div>", None),
        ("<label>Sold:</label><p>Date: <input value=2026-03-04><br>Time: <input value=20:00></p>", "2026-03-04 20:00"),
    ],
)
def test_a_forms_label_gives_its_own_control(value, markup, expected):
    assert value(f"<form>{markup}</form>", "{label: Sold}") == expected
