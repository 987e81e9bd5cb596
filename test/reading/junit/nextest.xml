<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="nextest-run" tests="2" failures="1" errors="0" uuid="6d084e0b-96c5-4d60-9ea3-9e6eade6c513" timestamp="2026-12-26T10:01:55.457+00:00" time="0.163">
    <testsuite name="shop" tests="2" disabled="0" errors="0" failures="1">
        <testcase name="tests::adds" classname="shop" timestamp="2026-12-26T10:01:55.458+00:00" time="0.021">
        </testcase>
        <testcase name="tests::totals" classname="shop" timestamp="2026-12-26T10:01:55.458+00:00" time="0.156">
            <failure message="thread &apos;tests::totals&apos; (1679) panicked at src/lib.rs:1:67" type="test failure with exit code 101">thread &apos;tests::totals&apos; (1679) panicked at src/lib.rs:1:67:
red ]]&gt;
</failure>
            <system-out>
running 1 test
test tests::totals ... FAILED

failures:

failures:
    tests::totals

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 2 filtered out; finished in 0.14s

</system-out>
            <system-err>
thread &apos;tests::totals&apos; (1679) panicked at src/lib.rs:1:67:
red ]]&gt;

</system-err>
        </testcase>
    </testsuite>
</testsuites>
