from rubberneck.export.dataset import Table


def test_a_table_learns_its_columns_their_kinds_and_their_fill():
    table = Table("things", {"declared": set()})
    for value in (0, False, "", [], None, 2**63, 0.5):
        table.observe({"found": value})
    assert list(table.columns.items()) == [
        ("declared", set()),
        ("found", {"int", "bool", "text", "json", "bigint", "float"}),
    ]
    assert (table.count, table.filled) == (7, {"found": 4})
