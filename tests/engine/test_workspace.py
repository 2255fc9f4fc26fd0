import weakref

import numpy as np
import pyarrow as pa

from sqlmine.engine.workspace import Workspace
from sqlmine.options.warehouse import WarehouseOptions


def test_stored_frames_are_let_go_before_the_transaction_ends(con):
    held = []

    def frame():
        numbers = np.arange(100)
        held.append(weakref.ref(numbers))
        return pa.table({"number": numbers})

    with Workspace(WarehouseOptions(db=con)) as work, work.transaction():
        assert work.store(frame() for _ in range(3)).row_count == 300
        assert [each() is None for each in held] == [True] * 3
