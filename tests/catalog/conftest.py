import secrets
from contextlib import closing

import pytest
from sqlalchemy import create_engine, make_url

from scrubjay.catalog.database import Catalog
from scrubjay.catalog.migrations import migrate
from tests.catalog.shelf import Shelf


@pytest.fixture(scope="package")
def postgres_url(tmp_path_factory):
    from devtools.stores import Stores

    with Stores(tmp_path_factory.mktemp("postgres"), ["postgres"]) as stores:
        yield make_url(stores.env["SCRUBJAY_CATALOG_URL"])


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.cluster)])
def location(request, tmp_path):
    """`Catalog`'s arguments for an empty database."""
    if request.param == "sqlite":
        return None, tmp_path / "catalog.db"
    # A schema is as empty as a database, and much quicker to make.
    server, schema = request.getfixturevalue("postgres_url"), f"s{secrets.token_hex(8)}"
    engine = create_engine(server)
    with engine.begin() as connection:
        connection.exec_driver_sql(f"CREATE SCHEMA {schema}")
    engine.dispose()
    url = server.update_query_dict({"options": f"-csearch_path={schema}"})
    return url.render_as_string(hide_password=False), tmp_path / "unused.db"


@pytest.fixture
def catalog(location):
    with closing(Catalog(*location)) as catalog:
        migrate(catalog)
        yield catalog


@pytest.fixture
def shelf(catalog, tmp_path):
    return Shelf(catalog, tmp_path / "blobs")
