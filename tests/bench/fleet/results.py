"""A test's element of Test.xml, with the bulk that CTest gives it, which xmlwf's time follows."""
import base64
import zlib

from .plan import Test

WINDOW_BITS = 10  # zlib starts far sooner with a small window, and these logs fit in it


def measurement(kind: str, name: str, value: object) -> str:
    return f"""\
\t\t\t\t<NamedMeasurement type="{kind}" name="{name}">
\t\t\t\t\t<Value>{value}</Value>
\t\t\t\t</NamedMeasurement>
"""


def render_result(test: Test, seconds: float, log: str, ending: str | None = None) -> str:
    """A test with no `ending` passed."""
    packed = base64.b64encode(zlib.compress(log.encode(), 1, WINDOW_BITS)).decode()
    command = f'/usr/bin/srun "-n" "4" "/ci/build/{test.package}/tests/{test.name}"'
    exit_code = measurement("text/string", "Exit Code", ending) if ending else ""
    return f"""\
\t\t<Test Status="{'failed' if ending else 'passed'}">
\t\t\t<Name>{test.name}</Name>
\t\t\t<Path>./{test.package}/tests</Path>
\t\t\t<FullName>./{test.package}/tests/{test.name}</FullName>
\t\t\t<FullCommandLine>{command}</FullCommandLine>
\t\t\t<Results>
{exit_code}{measurement("numeric/double", "Execution Time", f"{seconds:.4f}")}\
{measurement("numeric/double", "Processors", 4)}\
{measurement("text/string", "Completion Status", "Completed")}\
{measurement("text/string", "Command Line", command)}\
\t\t\t\t<Measurement>
\t\t\t\t\t<Value encoding="base64" compression="gzip">{packed}</Value>
\t\t\t\t</Measurement>
\t\t\t</Results>
\t\t</Test>
"""
