<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="4" failures="1" errors="1" time="3.475625">
	<testsuite tests="4" failures="1" time="0.005000" name="shop" timestamp="2026-12-26T10:01:50Z">
		<properties>
			<property name="go.version" value="go1.19.8 linux/amd64"></property>
		</properties>
		<testcase classname="shop" name="TestTotals" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestTotals&#xA;    cart_test.go:4: �[31mred ]]&gt;&#xA;--- FAIL: TestTotals (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="shop" name="TestIsFree" time="0.000000">
			<skipped message="=== RUN   TestIsFree&#xA;    cart_test.go:5: later&#xA;--- SKIP: TestIsFree (0.00s)&#xA;"></skipped>
		</testcase>
		<testcase classname="shop" name="TestAdds/&lt;b&gt;" time="0.000000"></testcase>
		<testcase classname="shop" name="TestAdds" time="0.000000"></testcase>
	</testsuite>
</testsuites>