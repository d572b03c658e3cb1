"""The definitions of the extension's own objects, to compare an updated installation with a fresh one."""

import re

# A binary upgrade's dump is the one that writes an extension's members out, among numbers that differ each time.
NUMBERED = re.compile(r"^(--|\\|$)|binary_upgrade_|relfrozenxid|^WHERE oid = ")
DUMPED = """
SELECT relation::regclass::text, condition FROM pg_extension, unnest(extconfig, extcondition) AS c(relation, condition)
WHERE extname = 'coa' ORDER BY 1"""


def definitions(database):
    dump = database.dump("--binary-upgrade", "--schema-only")
    return [line for line in dump.splitlines() if not NUMBERED.search(line)] + database.rows(DUMPED)
