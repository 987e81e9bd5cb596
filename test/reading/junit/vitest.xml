<?xml version="1.0" encoding="UTF-8" ?>
<testsuites name="vitest tests" tests="5" failures="2" errors="0" time="0.006959133">
    <testsuite name="broken.test.js" timestamp="2026-12-26T10:01:49.667Z" hostname="localhost" tests="1" failures="1" errors="0" skipped="0" time="0">
        <testcase classname="broken.test.js" name="broken.test.js" time="0">
            <failure message="Cannot find module &apos;./gone.js&apos; imported from /shop/vi/broken.test.js" type="Error">
Error: Cannot find module &apos;./gone.js&apos; imported from /shop/vi/broken.test.js
 ❯ broken.test.js:1:1

⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯
Serialized Error: { code: &apos;ERR_MODULE_NOT_FOUND&apos; }
            </failure>
        </testcase>
    </testsuite>
    <testsuite name="cart.test.js" timestamp="2026-12-26T10:01:49.670Z" hostname="localhost" tests="4" failures="1" errors="0" skipped="2" time="0.006959133">
        <testcase classname="cart.test.js" name="adds &lt;b&gt; &amp; &quot;ünï&quot;" time="0.001595173">
        </testcase>
        <testcase classname="cart.test.js" name="cart &gt; totals" time="0.003408761">
            <failure message="[31mred -- ]]&gt; &lt;x&gt;" type="Error">
Error: red -- ]]&gt; &lt;x&gt;
 ❯ cart.test.js:2:55
            </failure>
        </testcase>
        <testcase classname="cart.test.js" name="cart &gt; is free" time="0">
            <skipped/>
        </testcase>
        <testcase classname="cart.test.js" name="cart &gt; later" time="0">
            <skipped/>
        </testcase>
    </testsuite>
</testsuites>
