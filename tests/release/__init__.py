"""Holds the current code to what earlier releases promised.

A program written against a release keeps working, and a format or game file written for it opens
whole. Each release has a folder, named by its version:

    questions.txt   command lines, one to a line
    calls.txt       Python expressions, one to a line
    files/          the formats, games, pools and lists that those read; all are invented
    bundled/        the formats and games that the release shipped        (recorded)
    recorded/       its interface, its flags, and the answers that it gave  (recorded)

`recorder` observes whichever genfunc is imported, `breaks` compares two observations, and
`test_promises` runs both on the current code. To record a release, copy the newest folder to the
new version's name, add questions and calls for what is new, and run

    python -m tests.release.recorder

A recording is never made again. The one reason to edit it is to correct a result that was wrong.
"""
