<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testcase name="/shop/node/broken.test.mjs" time="0.096325" classname="test" failure="test failed">
		<failure type="testCodeFailure" message="test failed">
[Error: test failed] { code: 'ERR_TEST_FAILURE', failureType: 'testCodeFailure', cause: 'test failed', exitCode: 1, signal: null }
		</failure>
	</testcase>
	<testcase name="adds &lt;b> &amp; &amp;quot;ünï&amp;quot;" time="0.001300" classname="test"/>
	<testsuite name="cart" time="0.002214" disabled="0" errors="0" tests="3" failures="2" skipped="2" hostname="localhost">
		<testcase name="totals" time="0.000412" classname="test" failure="[31mred -- ]]> &lt;x>">
			<failure type="testCodeFailure" message="[31mred -- ]]> &lt;x>">
Error [ERR_TEST_FAILURE]: [31mred -- ]]> &lt;x>
    at new Promise (&lt;anonymous>)
    at Array.map (&lt;anonymous>) {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: Error: [31mred -- ]]> &lt;x>
      at TestContext.&lt;anonymous> (file:///shop/node/cart.test.mjs:3:53)
      at new Promise (&lt;anonymous>)
      at Array.map (&lt;anonymous>)
}
			</failure>
		</testcase>
		<testsuite name="empty" time="0.000420" disabled="0" errors="0" tests="1" failures="0" skipped="1" hostname="localhost">
			<testcase name="is free" time="0.000216" classname="test">
				<skipped type="skipped" message="true"/>
			</testcase>
		</testsuite>
		<testcase name="later" time="0.000774" classname="test" failure="not yet">
			<skipped type="todo" message="true"/>
			<failure type="testCodeFailure" message="not yet">
[Error [ERR_TEST_FAILURE]: not yet] {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: AssertionError [ERR_ASSERTION]: not yet
      at TestContext.&lt;anonymous> (file:///shop/node/cart.test.mjs:3:206)
    generatedMessage: false,
    code: 'ERR_ASSERTION',
    actual: undefined,
    expected: undefined,
    operator: 'fail'
  }
}
			</failure>
		</testcase>
	</testsuite>
	<testsuite name="parent" time="0.001881" disabled="0" errors="0" tests="1" failures="0" skipped="0" hostname="localhost">
		<testcase name="child" time="0.000222" classname="test"/>
	</testsuite>
	<!-- a &#45;&#45; b -->
	<!-- tests 7 -->
	<!-- suites 2 -->
	<!-- pass 3 -->
	<!-- fail 2 -->
	<!-- cancelled 0 -->
	<!-- skipped 1 -->
	<!-- todo 1 -->
	<!-- duration_ms 243.373529 -->
</testsuites>
