"""Loading the declarations of actions, object types and link types."""

import unicodedata

import psycopg2
import pytest

from action_support import AUTO, SMALLEST, declaration, define, mode_of, propose, refused, review


def test_the_smallest_declaration_runs_in_shadow_behind_the_default_gate(plant):
    assert define(plant.chief, SMALLEST) == [("action", "hold_lot", "created")]
    made = propose(plant.agent, "hold_lot", [1], {"why": "smoke"})
    assert made[1:] == ("approval", "shadow", ["the ceiling of tier T2 is approval"])
    assert review(plant.boss, made.run) == "shadowed"
    assert plant.calls() == []
    assert plant.steps(made.run) == ["decided", "marked_right"]
    assert plant.agent.rows("SELECT executor, samples, accuracy FROM coa.actions WHERE name = 'hold_lot'") == [
        ("chief", 1, 1)
    ]
    with refused("55000", "0 of 14 days. It has 1 of 30 reviewed samples."):
        plant.boss.execute("SELECT coa.promote_action('hold_lot')")

    saved_otherwise = "\ufeff# A comment\r\n\r\n" + "\r\n".join(reversed(SMALLEST.splitlines()))
    assert define(plant.chief, saved_otherwise) == [("action", "hold_lot", "unchanged")]
    assert define(plant.chief, SMALLEST.replace("10", "9")) == [("action", "hold_lot", "replaced")]
    assert plant.agent.value("SELECT samples FROM coa.actions WHERE name = 'hold_lot'") == 0
    assert plant.agent.value("SELECT count(DISTINCT hash) FROM coa.action_versions WHERE name = 'hold_lot'") == 2
    plant.boss.execute("SELECT coa.drop_action('hold_lot')")
    with refused("42704", 'action "hold_lot" does not exist'):
        propose(plant.agent, "hold_lot", [1])


@pytest.mark.parametrize(
    ("old", "new", "code", "text"),
    [
        ("preconditions", "precondition", "22023", 'precondition (line 4): unknown key "precondition"'),
        (
            "target: Lot",
            "target: Lots",
            "42704",
            'target (line 3): class "Lots" does not exist\nHINT:  Did you mean Lot',
        ),
        (":status", ":state", "42704", "preconditions[0] (line 4)"),
        ("ASK {", "SELECT * {", "22023", "must be an ASK"),
        ('"open" }', '"open"', "42601", "preconditions[0] (line 4)"),
        ("ops.hold_lot", "ops.hold_lots", "42883", "execute.function (line 5)"),
        ("ops.hold_lot", "ops.hold_lot, role: boss", "42501", "execute.role (line 5)"),
        ("ops.hold_lot", "ops.hold_lot, role: public", "42501", "execute.role (line 5)"),
        ("function: ops.hold_lot", "endpoint: erp", "42704", 'endpoint "erp" is not listed'),
        ("rollback: {function: ops.release_lot}", "", "22023", "a rollback is required"),
        ("max_targets: 10", "max_targets: ten", "22023", "blast_radius.max_targets (line 7)"),
        ("max_targets: 10", "max_rows: 1, links: [lot]", "42P17", "lot is no link from Lot"),
        ("version: 1", "parameters: {n: {type: integer, default: x}}", "22023", "parameters.n (line 2)"),
        ("version: 1", "approver: nobody_here", "42704", "approver (line 2)"),
        ("version: 1", "stop_conditions: ['ASK { FILTER (?amount > 9) }']", "42P02", "nothing gives ?amount a value"),
        ("10}\n", "10}\npreconditions: []", "42601", 'line 8: key "preconditions" appears twice'),
        ("ops.release_lot", "ops.release_lot, result_as: old", "42804", "ops.hold_lot does not return one value"),
        ("function: ops.release_lot", "change: manual, result_as: old", "22023", "rollback.result_as (line 6)"),
        ("'ASK { ?target :status \"open\" }'", "ASK { ?target a :Lot }", "42601", "needs single quotes"),
        ("{max_targets: 10}", "10", "22023", "Its keys are max_targets, max_rows, links."),
        ("version: 1", "approver: Steward", "42704", "Did you mean steward"),
        ("version: 1", "version: [1", "42601", "invalid YAML at line"),
    ],
)
def test_a_fault_names_its_place(plant, old, new, code, text):
    with refused(code, text):
        define(plant.chief, SMALLEST.replace(old, new))


def test_a_document_loads_whole_or_not_at_all(plant):
    faulty = [declaration("second", target="Nothing"), declaration("third", category="magic")]
    with refused("42704", "There are 2 errors:\nactions[1].target (line 3)"):
        define(plant.chief, "actions:\n" + "".join(f"- {item}\n" for item in [declaration("first"), *faulty]))
    assert plant.db.rows("SELECT FROM coa.actions WHERE name = 'first'") == []
    with refused("42501"):
        define(plant.agent, SMALLEST)
    levels = "".join(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12))
    with refused("54000"):
        define(plant.chief, "a0: &a0 " + "x" * 1000 + "\n" + levels)


@pytest.mark.parametrize("fault", ["class: Lots", "clas: Lot"])
def test_a_faulty_type_is_reported_once(plant, fault):
    user = declaration("on_batch", target="Batch", preconditions=["ASK { ?target a :Batch }"])
    with pytest.raises(psycopg2.Error, match=r"at object_types\[0\].clas") as caught:
        define(plant.chief, f"object_types: [{{name: Batch, {fault}}}]\nactions: [{user}]")
    assert "actions[0]" not in str(caught.value)


@pytest.mark.parametrize(
    ("stop", "warning"),
    [
        ("?target :secret ?x", "No value of ?target fits both :Lot and :secret"),
        ('?taget :status "gone"', "does not mention ?target"),
        ('?any :status "gone"', None),
        ("?s :lot ?target ; :secret ?x", None),
    ],
)
def test_a_stop_condition_that_misses_its_target_is_pointed_out(plant, stop, warning):
    notices = plant.chief.connection.notices
    notices.clear()
    plant.define(stop_conditions=[f"ASK {{ {stop} }}"])
    assert [warning in notice for notice in notices] == ([True] if warning else [])


def test_decomposed_letters_make_no_new_version(plant):
    document = SMALLEST.replace("name: hold_lot", "name: 보류") + "description: 'déjà  vu '"
    define(plant.chief, document)
    assert define(plant.chief, unicodedata.normalize("NFD", document)) == [("action", "보류", "unchanged")]


def test_types_bind_to_terms_or_add_them(plant):
    types = """
        object_types: [{name: Batch, class: Lot}, {name: Stock, includes: [Lot], description: 'All "we" hold'}]
        link_types: [{name: sentAs, from: Batch, to: Shipment, cardinality: one_to_many, property: ^lot}]
    """
    with refused("42P17", "link_types[0].cardinality (line 3): the keys do not make the link one_to_one"):
        define(plant.chief, types.replace("one_to_many", "one_to_one"))
    with refused("42P17", "does not lead from Batch to Lot"):
        define(plant.chief, types.replace("to: Shipment", "to: Lot"))
    define(plant.chief, types)
    count = "SELECT coa.sparql('SELECT (COUNT(*) AS ?n) { ?x a :Batch, :Stock ; :sentAs ?y }') -> 'n'"
    assert plant.agent.value(count) == 30

    radius = {"max_targets": 5, "max_rows": 6, "links": ["sentAs"]}
    name = plant.define("on_stock", target="Stock", blast_radius=radius, ceiling_by_tier=AUTO)
    plant.agent.execute("SET coa.enable_reasoning = off")
    assert propose(plant.agent, name, [1, 2, 3]).reasons == [
        "the targets are linked to more rows than the blast radius of 6"
    ]
    plant.agent.execute("RESET coa.enable_reasoning")
    assert propose(plant.agent, name, [1, 2]).decision == "auto"
    assert plant.held() == [1, 2]
    diagram = plant.agent.value("SELECT coa.action_diagram()")
    assert diagram.startswith('flowchart LR\n  c1["Batch"]\n  c2["Shipment"]\n  c3["Stock"]\n')
    assert 'c1 -->|"sentAs (one to many)"| c2' in diagram
    assert '{{"on_stock (enforce)"}} -.-> c3' in diagram

    define(plant.chief, types.replace("All", "What"))
    assert mode_of(plant, name) == "enforce"
    define(plant.chief, types.replace("[Lot]", "[Lot, Shipment]"))
    assert mode_of(plant, name) == "shadow"

    with refused("2BP01", "on_stock"):
        plant.chief.execute("SELECT coa.drop_action_type('Stock')")
    plant.chief.execute("SELECT coa.drop_action('on_stock')")
    for dropped in ("sentAs", "Stock", "Batch"):
        plant.chief.execute("SELECT coa.drop_action_type(%s)", [dropped])
    assert plant.agent.rows("TABLE coa.ontologies") == []
