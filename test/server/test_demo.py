"""What `make demo` prints, against plain SQL."""

import re

from support import CHECKOUT, run


def test_demo_answers_each_role_from_its_own_rows(new_database):
    database = new_database(extension=False)

    output = run("psql", "-q", "-d", database.name, "-v", "claims=3000", "-f", CHECKOUT / "examples/demo.sql")

    own_claims = database.value("SELECT count(*) FROM manufacturer.warranty_claims WHERE dealer_id = 1")
    counts = re.findall(r"question +\| 총 클레임 건수는\?\nstatus +\| answered\nanswer +\| \D*([\d,]+)", output)
    assert [int(count.replace(",", "")) for count in counts] == [3000, own_claims]
    assert re.findall(r"status +\| (\w+)", output) == ["answered"] * 6 + ["no_answer"] + ["answered"] * 3

    headquarters, dealer = output.split("As headquarters")[1].split("== 4")[0].split("As dealer A")
    assert len(re.findall("[A-Z]딜러", headquarters)) == 5
    assert re.findall("[A-Z]딜러", dealer) == ["A딜러"]
