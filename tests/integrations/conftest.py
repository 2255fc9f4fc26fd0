import uuid

import pytest

from tests import servers
from tests.integrations.databases import Site
from tests.support import missing


@pytest.fixture(scope="session")
def postgres_server():
    if not servers.find("postgres"):
        missing("needs PostgreSQL: apt-get install postgresql")
    with servers.postgres() as address:
        yield Site("postgres", f"{address}/postgres")


@pytest.fixture(scope="session")
def mysql_server():
    if not servers.find("mysql"):
        missing("needs MySQL or MariaDB: apt-get install mariadb-server-core")
    with servers.mysql() as address:
        yield Site("mysql", f"{address}/")


@pytest.fixture
def new_site(request, tmp_path):
    """Makes an empty database of a system."""

    def make(system):
        name = f"test_{uuid.uuid4().hex[:12]}"
        if system in ("duckdb", "sqlite"):
            return Site(system, str(tmp_path / f"{name}.{system}"), tmp_path)
        server = request.getfixturevalue(f"{system}_server")
        server.sql(f"create database {name}")
        return Site(system, f"{server.db.rpartition('/')[0]}/{name}", tmp_path)

    return make


@pytest.fixture
def site(request, new_site):
    return new_site(request.param)


@pytest.fixture
def address(new_site):
    return new_site("postgres").db


@pytest.fixture
def pg(address):
    with Site("postgres", address).connect() as connection:
        yield connection
