<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="4" failures="1" disabled="1" errors="0" time="0" timestamp="2026-12-25T12:45:43.990" name="AllTests">
  <testsuite name="A" tests="4" failures="1" disabled="1" skipped="1" errors="0" time="0" timestamp="2026-12-25T12:45:43.990">
    <testcase name="ok" file="src/g.cpp" line="2" status="run" result="completed" time="0" timestamp="2026-12-25T12:45:43.990" classname="A" />
    <testcase name="bad" file="src/g.cpp" line="2" status="run" result="completed" time="0" timestamp="2026-12-25T12:45:43.990" classname="A">
      <failure message="src/g.cpp:2&#x0A;Expected equality of these values:&#x0A;  1&#x0A;  2" type=""><![CDATA[src/g.cpp:2
Expected equality of these values:
  1
  2]]></failure>
      <failure message="src/g.cpp:2&#x0A;Value of: false&#x0A;  Actual: false&#x0A;Expected: true" type=""><![CDATA[src/g.cpp:2
Value of: false
  Actual: false
Expected: true]]></failure>
    </testcase>
    <testcase name="DISABLED_x" file="src/g.cpp" line="2" status="notrun" result="suppressed" time="0" timestamp="1970-01-01T00:00:00.000" classname="A" />
    <testcase name="skip" file="src/g.cpp" line="2" status="run" result="skipped" time="0" timestamp="2026-12-25T12:45:43.990" classname="A">
      <skipped message="src/g.cpp:2&#x0A;no"><![CDATA[src/g.cpp:2
no]]></skipped>
    </testcase>
  </testsuite>
</testsuites>
