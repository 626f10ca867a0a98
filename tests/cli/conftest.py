import pytest


@pytest.fixture
def refusal():
    """Runs a command that must be refused, and returns what it told the user."""

    def run(product, *arguments, **options):
        done = product.run(*arguments, **options)
        assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stderr
        return done.stderr

    return run
