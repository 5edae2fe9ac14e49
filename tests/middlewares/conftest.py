from tests.support.in_process import dns, echo, other, site  # noqa: F401
