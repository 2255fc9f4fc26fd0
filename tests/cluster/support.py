import sqlmine
from sqlmine.cluster.session import check_installed
from tests.support import missing

MASTER = "local[2]"


def needs_spark():
    try:
        check_installed()
    except sqlmine.SqlmineError as error:
        missing(str(error))
