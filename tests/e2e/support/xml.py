"""Writes a build's XML as CTest does."""
import time
from dataclasses import dataclass, field
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

DAY = 86400
EPOCH = 1772326800  # 2026-03-01 01:00 UTC
DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'


@dataclass
class Result:
    status: str = "passed"
    output: str = "ok\n"
    exit_code: str | None = None
    completion: str = "Completed"
    seconds: float = 1.0
    labels: tuple = ()


def fail(output, exit_code="Failed", seconds=1.0):
    """Other exit codes: SEGFAULT, Timeout, Subprocess aborted."""
    return Result("failed", output, exit_code, seconds=seconds)


def not_run(reason="Unable to find executable", output=""):
    """Other reasons: Disabled, SKIP_RETURN_CODE=77."""
    return Result("notrun", output, completion=reason, seconds=0)


def element(name, value):
    return f"<{name}>{escape(str(value))}</{name}>"


def measurement(name, value):
    return f'<NamedMeasurement name="{name}">{element("Value", value)}</NamedMeasurement>'


def render_labels(labels):
    listed = "".join(element("Label", label) for label in labels)
    return listed and f"<Labels>{listed}</Labels>"


def render_test(name, result):
    result = fail(result) if isinstance(result, str) else result or Result()
    return (f'<Test Status="{result.status}">{element("Name", name)}<Path>./tests</Path>'
            f'{element("FullCommandLine", f"/ci/build/tests/{name}")}<Results>'
            f'{measurement("Exit Code", result.exit_code) if result.exit_code else ""}'
            f'{measurement("Execution Time", result.seconds)}'
            f'{measurement("Completion Status", result.completion)}'
            f'<Measurement>{element("Value", result.output)}</Measurement></Results>'
            f'{render_labels(result.labels)}</Test>\n')


def render_warning(warning):
    if isinstance(warning, str):
        return f"<Warning>{element('Text', warning)}</Warning>\n"
    if isinstance(warning, dict):
        return f"<Warning>{''.join(element(*field) for field in warning.items())}</Warning>\n"
    source, output = warning
    return (f'<Failure type="Warning"><Action>{element("SourceFile", source)}</Action><Result>'
            f'{element("StdErr", output)}{element("ExitCondition", 0)}</Result></Failure>\n')


@dataclass
class Build:
    """Each test is None for a pass, a failure's output, or a Result. A part given as None is not
    written: `errors=[]` is a build that compiled."""
    name: str
    night: float  # days after `epoch`
    tests: dict | None = None
    revision: str | None = None
    notes: dict | None = None
    errors: list | None = None
    site: str = "cluster"
    group: str = "Nightly"
    attributes: dict = field(default_factory=dict)  # of <Site>: ChangeId, Hostname, OSRelease...
    epoch: int = EPOCH
    warnings: list | None = None  # a scraped line or its elements, or a launcher's (source, output)
    configure: str | None = None  # the log of one that succeeded

    @property
    def start(self):
        return int(self.epoch + self.night * DAY)

    @property
    def stamp(self):
        return time.strftime("%Y%m%d-%H%M-", time.gmtime(self.start)) + self.group

    def _site(self, body):
        attributes = {"Name": self.site, "BuildName": self.name, "BuildStamp": self.stamp}
        text = " ".join(f"{key}={quoteattr(str(value))}"
                        for key, value in (attributes | self.attributes).items())
        return f"<Site {text}>\n{body}</Site>\n"

    def parts(self):
        """File name: XML."""
        parts = {}
        if self.revision is not None:
            fields = {"Site": self.site, "BuildName": self.name, "BuildStamp": self.stamp,
                      "StartTime": self.start, "UpdateType": "GIT", "Revision": self.revision}
            parts["Update.xml"] = f"<Update>{''.join(element(*f) for f in fields.items())}</Update>"
        if self.configure is not None:
            parts["Configure.xml"] = self._site(
                f"<Configure>{element('StartConfigureTime', self.start)}"
                f"{element('Log', self.configure)}{element('ConfigureStatus', 0)}</Configure>\n")
        if self.errors is not None or self.warnings is not None:
            errors = "".join(f"<Error>{element('Text', line)}</Error>\n"
                             for line in self.errors or ())
            errors += "".join(map(render_warning, self.warnings or ()))
            parts["Build.xml"] = self._site(
                f"<Build>{element('StartBuildTime', self.start)}{errors}</Build>\n")
        if self.tests is not None:
            tests = "".join(render_test(*test) for test in self.tests.items())
            parts["Test.xml"] = self._site(
                f"<Testing>{element('StartTestTime', self.start)}\n{tests}</Testing>\n")
        if self.notes is not None:
            notes = "".join(f"<Note Name={quoteattr(name)}>{element('Text', text)}</Note>\n"
                            for name, text in self.notes.items())
            parts["Notes.xml"] = self._site(f"<Notes>{notes}</Notes>\n")
        return {name: DECLARATION + xml for name, xml in parts.items()}

    def write(self, root):
        """Write the parts into a folder of their own under the root, and return it."""
        folder = Path(root, self.site, self.name.replace("/", "_"), self.stamp)
        folder.mkdir(parents=True, exist_ok=True)
        for name, xml in self.parts().items():
            (folder / name).write_text(xml)
        return folder
