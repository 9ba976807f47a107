<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="Linux-cc"
	tests="18"
	failures="10"
	disabled="1"
	skipped="5"
	hostname="node"
	time="0"
	timestamp="2026-12-25T12:45:39"
	>
	<testcase name="pass" classname="pass" time="0.00179537" status="run">
		<system-out>ok
</system-out>
	</testcase>
	<testcase name="fail" classname="fail" time="0.00141084" status="fail">
		<failure message=""/>
		<system-out>expected 1, got 2

  é second
no newline
</system-out>
	</testcase>
	<testcase name="segv" classname="segv" time="0.00133139" status="fail">
		<failure message=""/>
		<system-out>before
</system-out>
	</testcase>
	<testcase name="abort" classname="abort" time="0.00152355" status="fail">
		<failure message=""/>
		<system-out>ab
</system-out>
	</testcase>
	<testcase name="fpe" classname="fpe" time="0.00189721" status="fail">
		<failure message=""/>
		<system-out></system-out>
	</testcase>
	<testcase name="hang" classname="hang" time="0.303783" status="fail">
		<failure message=""/>
		<system-out>waiting
</system-out>
	</testcase>
	<testcase name="skip" classname="skip" time="0.00244889" status="notrun">
		<skipped message="SKIP_RETURN_CODE=77"/>
		<system-out>skipping
</system-out>
	</testcase>
	<testcase name="off" classname="off" time="0" status="disabled">
		<system-out>Disabled</system-out>
	</testcase>
	<testcase name="needre" classname="needre" time="0.00200459" status="fail">
		<failure message="Required regular expression not found. Regex=[PASSED
]"/>
		<system-out>ok
</system-out>
	</testcase>
	<testcase name="badre" classname="badre" time="0.00187482" status="fail">
		<failure message="Error regular expression found in output. Regex=[ok]"/>
		<system-out>ok
</system-out>
	</testcase>
	<testcase name="dep" classname="dep" time="0" status="notrun">
		<skipped message="Fixture dependency failed"/>
		<system-out>Failed test dependencies: fail</system-out>
	</testcase>
	<testcase name="notbuilt" classname="notbuilt" time="0" status="notrun">
		<skipped message="Unable to find executable"/>
		<system-out>Unable to find executable: nosuch</system-out>
	</testcase>
	<testcase name="with space." classname="with space." time="0.152408" status="fail">
		<failure message=""/>
		<system-out>A step 0
A step 1
A step 2
</system-out>
	</testcase>
	<testcase name="sb" classname="sb" time="0.152536" status="fail">
		<failure message=""/>
		<system-out>B step 0
B step 1
B step 2
</system-out>
	</testcase>
	<testcase name="noexec" classname="noexec" time="0" status="fail">
		<failure message=""/>
		<system-out></system-out>
	</testcase>
	<testcase name="passre" classname="passre" time="0.00219134" status="run">
		<system-out>ok
</system-out>
	</testcase>
	<testcase name="req" classname="req" time="0" status="notrun">
		<skipped message="Required Files Missing"/>
		<system-out>Unable to find required file: /nosuch</system-out>
	</testcase>
	<testcase name="skipre" classname="skipre" time="0.00200124" status="notrun">
		<skipped message="SKIP_REGULAR_EXPRESSION_MATCHED"/>
		<system-out>skipping
</system-out>
	</testcase>
</testsuite>
