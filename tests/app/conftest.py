from tests.runs.conftest import hook, quick  # noqa: F401
