<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" version="3.0.2" name="shop.CartTest" time="0.076" tests="3" errors="1" skipped="0" failures="1">
  <properties>
    <property name="java.version" value="17.0.15"/>
  </properties>
  <testcase name="isFree" classname="shop.CartTest" time="0.0">
    <skipped message="void shop.CartTest.isFree() is @Disabled"/>
  </testcase>
  <testcase name="totals" classname="shop.CartTest" time="0.057">
    <failure message="red ]]&gt;" type="org.opentest4j.AssertionFailedError"><![CDATA[org.opentest4j.AssertionFailedError: red ]]]]><![CDATA[>
	at shop.CartTest.totals(CartTest.java:2)
]]></failure>
    <rerunFailure message="red ]]&gt;" type="org.opentest4j.AssertionFailedError">
      <stackTrace><![CDATA[org.opentest4j.AssertionFailedError: red ]]]]><![CDATA[>
	at shop.CartTest.totals(CartTest.java:2)
]]></stackTrace>
    </rerunFailure>
  </testcase>
  <testcase name="adds" classname="shop.CartTest" time="0.006"/>
  <testcase name="pays" classname="shop.CartTest" time="0.016">
    <error message="no till" type="java.lang.IllegalStateException"><![CDATA[java.lang.IllegalStateException: no till
	at shop.CartTest.pays(CartTest.java:2)
]]></error>
    <rerunError message="no till" type="java.lang.IllegalStateException">
      <stackTrace><![CDATA[java.lang.IllegalStateException: no till
	at shop.CartTest.pays(CartTest.java:2)
]]></stackTrace>
    </rerunError>
  </testcase>
  <testcase name="wobbles" classname="shop.CartTest" time="0.006">
    <flakyFailure message="expected: &lt;true&gt; but was: &lt;false&gt;" type="org.opentest4j.AssertionFailedError">
      <stackTrace><![CDATA[org.opentest4j.AssertionFailedError: expected: <true> but was: <false>
	at shop.CartTest.wobbles(CartTest.java:2)
]]></stackTrace>
    </flakyFailure>
  </testcase>
</testsuite>