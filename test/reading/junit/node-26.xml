<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testcase name="adds &quot;x&quot; &lt;b>" time="0.009457" classname="test" file="/shop/a.test.js"/>
	<testsuite name="cart" time="0.015257" disabled="0" errors="0" tests="3" failures="2" skipped="2" timestamp="2026-12-29T04:49:14.722Z" hostname="host">
		<testcase name="totals" time="0.001548" classname="cart" file="/shop/a.test.js" failure="1">
			<failure type="testCodeFailure" message="1">
Error [ERR_TEST_FAILURE]: 1
    at new Promise (&lt;anonymous>)
    at Array.map (&lt;anonymous>) {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: 1
}
			</failure>
		</testcase>
		<testcase name="free" time="0.003051" classname="cart" file="/shop/a.test.js">
			<skipped type="skipped" message="true"/>
		</testcase>
		<testcase name="later" time="0.003205" classname="cart" file="/shop/a.test.js" failure="1">
			<skipped type="todo" message="true"/>
			<failure type="testCodeFailure" message="1">
[Error [ERR_TEST_FAILURE]: 1] { code: 'ERR_TEST_FAILURE', failureType: 'testCodeFailure', cause: 1 }
			</failure>
		</testcase>
	</testsuite>
	<testsuite name="parent" time="0.003741" disabled="0" errors="0" tests="1" failures="0" skipped="0" timestamp="2026-12-29T04:49:14.752Z" hostname="host">
		<testcase name="child" time="0.000316" classname="parent" file="/shop/a.test.js"/>
	</testsuite>
	<testcase name="b.test.js" time="0.570871" classname="test" file="/shop/b.test.js" failure="test failed">
		<failure type="testCodeFailure" message="test failed">
[Error: test failed] { code: 'ERR_TEST_FAILURE', failureType: 'testCodeFailure', cause: 'test failed', exitCode: 1, signal: null }
		</failure>
	</testcase>
	<!-- tests 7 -->
	<!-- suites 1 -->
	<!-- pass 3 -->
	<!-- fail 2 -->
	<!-- cancelled 0 -->
	<!-- skipped 1 -->
	<!-- todo 1 -->
	<!-- duration_ms 1607.850674 -->
</testsuites>
