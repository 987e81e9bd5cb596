<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="jest tests" tests="3" failures="1" errors="0" time="0.508">
  <testsuite name="undefined" errors="0" failures="1" skipped="1" timestamp="2026-12-26T10:01:48" time="0.452" tests="3">
    <testcase classname=" adds &lt;b&gt; &amp; &quot;ünï&quot;" name=" adds &lt;b&gt; &amp; &quot;ünï&quot;" time="0.002">
    </testcase>
    <testcase classname="cart totals" name="cart totals" time="0">
      <failure>Error: red -- ]]&gt; &lt;x&gt;
    at Object.&lt;anonymous&gt; (/shop/jest/cart.test.js:2:55)
    at new Promise (&lt;anonymous&gt;)</failure>
    </testcase>
    <testcase classname="cart is free" name="cart is free" time="0">
      <skipped/>
    </testcase>
    <testcase classname="cart later" name="cart later" time="0">
    </testcase>
  </testsuite>
</testsuites>