"""unittest's command line, with a time limit on each test. Usage: timed_unittest SECONDS ARGUMENT...

A test that passes the limit ends the process, after each thread's stack has been printed.
"""

import faulthandler
import sys
import unittest

LIMIT = float(sys.argv[1])


def restart_the_clock() -> None:
    assert sys.__stderr__ is not None
    faulthandler.dump_traceback_later(LIMIT, exit=True, file=sys.__stderr__)


class TimedResult(unittest.TextTestResult):
    """Imports, and the fixtures between two tests, have the same limit."""

    def startTest(self, test: unittest.TestCase) -> None:
        restart_the_clock()
        super().startTest(test)

    def stopTest(self, test: unittest.TestCase) -> None:
        super().stopTest(test)
        restart_the_clock()


class TimedRunner(unittest.TextTestRunner):
    def _makeResult(self) -> TimedResult:
        return TimedResult(self.stream, self.descriptions, self.verbosity)


if __name__ == "__main__":
    restart_the_clock()
    unittest.main(module=None, argv=["unittest", *sys.argv[2:]], testRunner=TimedRunner)
