"""The short form of `benchmarks/faults.py`: each fault once."""

import pytest
from benchmarks import faults
from tests.conftest import lacking
from tests.support.postgres import NotInstalled


@pytest.mark.slow
@pytest.mark.timeout(600)
def test_no_fault_loses_doubles_or_hides_a_write(tmp_path):
    try:
        report = faults.run(tmp_path, minutes=0)
    except NotInstalled as error:
        lacking("PostgreSQL or Temporal", error)
    faults.show(report)
    assert report.tally.problems == []
    assert report.faults == len(report.resident_mb) + 2
