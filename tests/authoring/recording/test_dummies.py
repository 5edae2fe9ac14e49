from declarative.authoring.recording.dummies import DUMMY, dummy_for


def test_a_dummy_value_is_of_the_same_kind():
    found = [dummy_for(secret, 2) for secret in ("word", "48151", "https://example.org/a/")]
    assert found == ["masked2", "10002", "https://masked2.invalid/"] and all(map(DUMMY.fullmatch, found))
