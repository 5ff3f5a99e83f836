#!/usr/bin/env bats
# Opens report.html in headless Chromium, where page_checks.js uses it as a reader would.

bats_require_minimum_version 1.5.0
load ../runner

@test "the page shows the run, follows the keyboard, and keeps output as text" {
    script hostile <<'END'
echo '</script><img src=x onerror="document.title=1"><!-- &amp;'
exit 1
END
    echo 'hostile 1' >>testlist
    expect 1 "" -results=before
    FAKE_FAULTS="fail@$CELL crash@fake/two/*even=device/odd=host*" expect 1 "" -results=after -baseline=before
    run ! grep -E '(src|href)="?(https?:)?//' after/report.html
    { cat after/report.html && echo '<script>' && cat "$BATS_TEST_DIRNAME/page_checks.js" && echo '</script>'; } >page.html
    timeout -k 5 60 chromium --headless --no-sandbox --disable-gpu --user-data-dir="$PWD/profile" \
        --disable-background-networking --disable-component-update --no-first-run \
        --host-resolver-rules='MAP * ~NOTFOUND' --dump-dom "file://$PWD/page.html" >dom 2>errors
    run sed -n 's/.*data-failed-checks="\([^"]*\)".*/[\1]/p' dom
    [[ $output == '[]' ]]
}
