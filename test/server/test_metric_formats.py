"""import_metrics and export_metrics. `make test-metricflow` compares dbt's samples with MetricFlow itself."""

import itertools
import json
import re
from pathlib import Path

import jsonschema
import psycopg2
import pytest
import yaml

from dbt_samples import load_test_model, load_tutorial

FILES = Path(__file__).parent / "metric_formats"
OSI, AWS, DBT, DBT_ON_MODELS = (
    (FILES / name).read_text(encoding="utf-8") for name in ("osi.yaml", "aws.yaml", "dbt.yml", "dbt_on_models.yml")
)
namespace_numbers = itertools.count(1)


class Space:
    """A new namespace over one schema, in which every key and join has to come from a document."""

    def __init__(self, db, schema="shop"):
        self.db = db
        self.name = f"space_{next(namespace_numbers)}"
        db.execute("SELECT coa.quickstart(%s, '{\"profile\": false}', %s)", (schema, self.name))

    def call(self, function, *arguments):
        return self.db.rows(
            f"SELECT * FROM coa.{function}({'%s, ' * len(arguments)}namespace => %s)", (*arguments, self.name)
        )

    def load(self, document, **options):
        return self.call("import_metrics", document, json.dumps(options))

    def left_out(self, document, **options):
        return {row[:2]: row[3] for row in self.load(document, **options) if row[2] == "not imported"}

    def export(self, **options):
        return self.call("export_metrics", json.dumps(options))[0][0]

    def values(self, metric, *dimensions):
        rows = self.db.rows(self.call("metrics_to_sql", [metric], list(dimensions))[0][0])
        return [round(float(row[-1]), 6) for row in rows if row[-1] is not None]

    def column(self, expression, view):
        return self.db.column(f"SELECT {expression} FROM coa.{view} WHERE namespace = %s ORDER BY 1", (self.name,))


@pytest.fixture(scope="module")
def shop(new_module_database):
    db = new_module_database()
    db.execute((FILES / "shop.sql").read_text(encoding="utf-8"))
    return db


@pytest.fixture
def space(shop):
    return Space(shop)


def edited(document, old, new):
    assert old in document
    return document.replace(old, new)


def osi_of(**expressions):
    metrics = [{"name": name, "expression": sql} for name, sql in expressions.items()]
    return json.dumps({"datasets": [{"name": "orders", "source": "orders"}], "metrics": metrics})


NUMBERS = {
    OSI: [
        ("revenue", [], [135]),
        ("revenue", ["metric_time:month"], [90, 45]),
        ("revenue", ["customers.country"], [117, 18]),
        ("units_per_order", ["customers.country"], [2, 1]),
    ],
    AWS: [("paid_gross", [], [150]), ("paid_gross", ["orders.buyer"], [100, 30, 20]), ("largest_basket", [], [5])],
    DBT: [
        ("order_count", ["customers.country"], [3, 1]),
        ("gross", ["orders.age_in_months"], [50, 150]),
        ("last_days_gross", [], [50]),
        ("german_share", [], [0.9]),
        ("gross_so_far", ["metric_time:month"], [150, 200]),
        ("gross_at_first", ["metric_time:month"], [100, 150]),
        ("gross_at_first", [], [200]),
    ],
    DBT_ON_MODELS: [("paid_tax", ["metric_time:month"], [10, 5]), ("tax_per_buyer", [], [5])],
}


def assert_numbers(space, document):
    assert [(metric, by, space.values(metric, *by)) for metric, by, _ in NUMBERS[document]] == NUMBERS[document]


@pytest.mark.parametrize("document", NUMBERS, ids=["osi", "aws", "dbt", "dbt_on_models"])
def test_numbers_are_right_and_survive_an_export(shop, space, document):
    space.load(document)
    assert_numbers(space, document)
    for options in ({}, {"version": "0.1", "format": "json"}):
        again = Space(shop)
        again.load(space.export(**options))
        assert_numbers(again, document)
        assert yaml.safe_load(again.export()) == yaml.safe_load(space.export())


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: f"# A note\n\n---\n{text}\n\n...\n",
        lambda text: json.dumps(yaml.safe_load(text), indent="\t"),
    ],
    ids=["windows", "markers", "json"],
)
@pytest.mark.parametrize("document", [OSI, DBT], ids=["osi", "dbt"])
def test_a_file_reads_alike_however_it_is_saved(space, document, save):
    space.load(save(document))
    assert_numbers(space, document)


def test_a_conversion_is_matched_at_the_coarser_grain_and_is_null_unless_filled(space):
    document = yaml.safe_load(DBT)
    orders = document["semantic_models"][0]
    orders["dimensions"].append(
        {"name": "month", "type": "time", "expr": "placed_at", "type_params": {"time_granularity": "month"}}
    )
    orders["measures"].append({"name": "monthly", "agg": "sum", "expr": 1, "agg_time_dimension": "month"})
    later = {"unfilled": "monthly", "filled": {"name": "monthly", "fill_nulls_with": 0}}
    for name, measure in later.items():
        events = {"base_measure": "orders", "conversion_measure": measure, "entity": "customer"}
        parameters = {"conversion_type_params": events | {"calculation": "conversions"}}
        document["metrics"].append({"name": name, "type": "conversion", "type_params": parameters})
    space.load(json.dumps(document))
    assert space.values("unfilled") == [4]
    assert sorted(space.values("unfilled", "orders.order_no")) == [1, 1, 2]
    assert sorted(space.values("filled", "orders.order_no")) == [0, 1, 1, 2]


def test_the_result_lists_what_is_not_carried_over(space):
    rows = space.load(OSI)
    assert ("metric", "cube_only", "not imported", "it has no expression in SQL") in [row[:4] for row in rows]
    assert [row[3:] for row in rows if row[1:3] == ("revenue", "kept for export")] == [
        ("not applied: the SNOWFLAKE expression, the WISDOM extension", "semantic_model[0].metrics[0]", 33)
    ]
    assert space.column("origin", "joins") == ["imported", "imported"]
    assert space.column("(name, synonyms)::text", "metrics") == ["(revenue,{turnover})", "(units_per_order,{})"]

    metrics = {metric["name"]: metric for metric in yaml.safe_load(space.export())["semantic_model"][0]["metrics"]}
    assert {
        name: [each["dialect"] for each in metric["expression"]["dialects"]] for name, metric in metrics.items()
    } == {
        "revenue": ["ANSI_SQL", "SNOWFLAKE"],
        "units_per_order": ["ANSI_SQL", "BIGQUERY"],
        "cube_only": ["MDX"],
    }
    assert "MDX" not in space.export(kept=False)


def test_what_needs_a_part_that_is_left_out_is_left_out(space):
    left_out = space.left_out(edited(DBT, "{name: gross, agg: sum,", "{name: gross, expr: hll(gross), agg: sum,"))
    assert {name for kind, name in left_out if kind == "metric"} == {
        "gross",
        "german_share",
        "gross_so_far",
        "gross_at_first",
        "gross_growth",
    }
    assert left_out["metric", "gross_growth"] == "it needs metric gross, which is not imported"
    assert space.values("order_count") == [4]


FAULTS = [
    (edited(OSI, "THEN sales.net", "THEN sales.nett"), "42703", "semantic_model[0].metrics[0].expression (line 35)"),
    (edited(OSI, "shop.customers", "shop.custmers"), "42P01", "semantic_model[0].datasets[1].source (line 22)"),
    (edited(OSI, "from_columns: [buyer]", "from_columns: [status]"), "42804", "semantic_model[0].relationships[0]"),
    (edited(OSI, "name: units_per_order", "name: revenue"), "42710", "semantic_model[0].metrics[1]"),
    (edited(OSI, "version: 0.2.0.dev0", "version: 7"), "0A000", "version (line 1)"),
    (edited(DBT, "measure: orders", "measure: order"), "42704", "metrics[0].type_params.measure (line 37)"),
    (edited(DBT, "  filter: |", "  fliter: |"), "22023", "metrics[1].type_params.numerator.fliter"),
    (edited(DBT, "customer__country", "customer__city"), "42703", "metrics[1].type_params.numerator.filter"),
    (edited(DBT, "agg: sum, expr: 1", "agg: total, expr: 1"), "22023", "semantic_models[0].measures[1].agg"),
    (osi_of(fine="SUM(gross)", typed="SUM(status)"), "42", "metrics[1].expression"),
    (osi_of(fine="SUM(gross)", slow="SUM(gross) + pg_sleep(9)"), "", "metrics[1].expression"),
    (osi_of(fine="SUM(gross)", secret="SELECT count(*) FROM pg_authid, orders"), "", "metrics[1]"),
    (osi_of(a="b + 1", b="a + 1"), "42P17", "metrics["),
    ("metrics:\n  - name: a\n   type: b", "42601", "line 3"),
    ("", "22023", "neither"),
    ("models/orders.yml", "22023", "neither"),
    ("tables: [{name: orders}]", "22023", "neither"),
    ("a: " + "[" * 100 + "]" * 100, "54001", "nested too deeply"),
    ("a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)), "54000", "too large"),
]


def test_a_fault_is_placed_and_changes_nothing(space):
    def catalog():
        return [space.column("version", "versions"), space.column("origin", "joins"), space.column("origin", "keys")]

    before = catalog()
    for document, state, place in FAULTS:
        with pytest.raises(psycopg2.Error) as raised:
            space.load(document)
        assert raised.value.pgcode.startswith(state), raised.value
        assert place in raised.value.diag.message_primary
    assert catalog() == before


def test_what_pasting_brings_along_is_named(space):
    for cause, document in {"```": f"```\n{OSI}```", "tabs": OSI.replace("  ", "\t")}.items():
        with pytest.raises(psycopg2.errors.SyntaxError, match=f"HINT: .*{cause}"):
            space.load(document)


def test_one_error_lists_every_fault(space):
    with pytest.raises(psycopg2.Error) as raised:
        space.load(osi_of(a="SUM(gros)", fine="SUM(tax)", b="SUM(status)", uses_a="a + 1", c="SUM(gross"))
    _, *faults = raised.value.diag.message_detail.splitlines()
    assert [fault.split(".")[0] for fault in sorted(faults)] == ["metrics[0]", "metrics[2]", "metrics[4]"]
    assert "Did you mean gross?" in faults[0]


def test_an_error_lists_at_most_100_faults_and_each_once(space):
    columns = [{"name": f"field_{n}", "expression": f"missing_{n}"} for n in range(150)]
    for document in (
        osi_of(**{f"m{n}": f"SUM(missing_{n})" for n in range(150)}),
        json.dumps({"datasets": [{"name": "orders", "source": "orders", "fields": columns}]}),
    ):
        with pytest.raises(psycopg2.Error) as raised:
            space.load(document)
        heading, *faults = raised.value.diag.message_detail.splitlines()
        assert (heading, len(faults), len(set(faults))) == ("Reading stopped after 100 errors:", 100, 100)


@pytest.mark.parametrize("expression", ["SUM(LOG(orders.gross))", "SUM(orders.gross ^ 2)"])
def test_what_means_something_else_in_its_dialect_is_left_out(space, expression):
    metric = {"name": "odd", "expression": {"dialects": [{"dialect": "DATABRICKS", "expression": expression}]}}
    left_out = space.left_out(json.dumps({"osi_spec_version": "1.0", "datasets": [], "metrics": [metric]}))
    assert "means something else in DATABRICKS" in left_out["metric", "odd"]


def test_a_dollar_quoted_string_stays_text(space):
    space.call("create_metric", "odd", "count(customers.*)", None, "customers.country <> $$it's -- (odd$$")
    copy = Space(space.db)
    copy.load(space.export())
    assert copy.values("odd") == space.values("odd") != []


def test_a_second_import_changes_nothing(space):
    space.load(DBT)
    versions = space.column("version", "versions")
    space.load(DBT)
    assert space.column("version", "versions") == versions


def test_a_stewards_work_stands(space):
    space.call("create_metric", "revenue", "sum(orders.gross)")
    space.call("annotate", "orders", "Mine")
    assert {("metric", "revenue"), ("annotation", "orders")} <= space.left_out(OSI).keys()
    assert space.values("revenue") == [200]
    space.load(OSI, replace=True)
    assert space.values("revenue") == [135]


def test_a_key_that_the_rows_belie_is_not_trusted(space):
    document = edited(OSI, "primary_key: [of_order, line]", "primary_key: [of_order]")
    assert space.left_out(document)["key", "order_lines (of_order)"] == "some rows have the same values there"
    assert space.values("revenue", "order_lines.quantity > 1") == [45, 90, 0]


def test_a_join_that_would_break_a_metric_is_refused(space):
    space.load(OSI)
    space.call("create_metric", "german", "sum(orders.gross)", None, "customers.country = 'DE'")
    second = edited(OSI, "from_columns: [buyer]", "from_columns: [order_no]")
    with pytest.raises(psycopg2.errors.ObjectNotInPrerequisiteState, match="german"):
        space.load(second)
    assert space.values("german") == [180]


def test_the_option_tables_gives_a_dataset_its_table(space):
    space.load(edited(OSI, "warehouse.shop.orders", "PROD.FCT_ORDERS"), tables={"sales": "shop.orders"})
    assert_numbers(space, OSI)


def test_a_filter_of_the_whole_model_holds_in_each_metric(space):
    extension = {"vendor_name": "DATABRICKS", "data": json.dumps({"filter": "status = 'paid'"})}
    space.load(json.dumps(json.loads(osi_of(counted="COUNT(*)")) | {"custom_extensions": [extension]}))
    assert space.values("counted") == [3]


def test_other_tools_get_the_same_numbers_without_the_extension(shop, space):
    space.load(OSI)
    space.call("create_metric", "paid", "count(orders)", None, "orders.status = 'paid'")
    space.call("create_metric", "paid_share", "filtered(paid, gross > 20) / count(orders)")
    space.call("create_metric", "middle", "median(gross)")
    space.call("set_filter", "orders", "gross > 0")
    exported = yaml.safe_load(space.export())
    sql = {m["name"]: m["expression"]["dialects"][0]["expression"] for m in exported["semantic_model"][0]["metrics"]}
    assert shop.rows(f"SELECT {sql['paid']}, {sql['paid_share']}, {sql['middle']} FROM shop.orders") == [(3, 0.5, 40)]

    # An edit of the standard expression counts for more than the extension.
    again = Space(shop)
    again.load(edited(space.export(format="json"), f'"expression": "{sql["middle"]}"', '"expression": "MAX(gross)"'))
    assert again.values("middle") == [100]
    assert again.column("table_name", "filters") == ["orders"]


def test_tables_of_one_name_stay_apart(shop):
    shop.execute("""
        CREATE SCHEMA east; CREATE TABLE east."Sales" AS SELECT 1 AS "Amount";
        CREATE SCHEMA west; CREATE TABLE west."Sales" AS SELECT 2 AS "Amount"
    """)
    first, second = Space(shop, "east"), Space(shop, "east")
    first.call("create_metric", "East Total", 'sum("Sales"."Amount")')
    for space in (first, second):
        space.call("quickstart", "west")
    first.call("create_metric", "both", '"East Total" * 10 + sum(west."Sales"."Amount")')
    second.load(first.export())
    assert second.values("both") == [12]


def test_only_a_steward_imports_and_only_a_reader_exports(shop, space):
    shop.execute("CREATE ROLE format_reader LOGIN; CREATE ROLE format_steward LOGIN; CREATE ROLE format_guest LOGIN")
    shop.execute("GRANT USAGE ON SCHEMA shop TO format_steward")
    space.call("grant_access", "format_reader", "reader")
    space.call("grant_access", "format_steward", "steward")
    for role, function, arguments in (("reader", "import_metrics", [DBT]), ("guest", "export_metrics", [])):
        space.db = shop.connect(f"format_{role}")
        with pytest.raises(psycopg2.errors.InsufficientPrivilege):
            space.call(function, *arguments)

    space.db = shop.connect("format_steward")
    assert "without the right to read" in space.left_out(DBT)["key", "orders (order_no)"]
    space.db = shop.connect("format_reader")
    space.db.execute("SET default_transaction_read_only = on")
    assert "german_share" in space.export()


def assert_valid(space, shared):
    for version in ("0.1.1", "0.2.0.dev0"):
        schema = json.loads((shared / f"formats/osi/{version}/core-spec/osi-schema.json").read_text(encoding="utf-8"))
        jsonschema.validate(yaml.safe_load(space.export(version=version)), schema)


def test_exports_are_valid_against_both_schemas(space, shared):
    for document in NUMBERS:
        space.load(document)
    assert_valid(space, shared)


@pytest.mark.parametrize(
    ("load", "schema", "count"), [(load_tutorial, "tutorial", 13), (load_test_model, "test_model", 110)]
)
def test_dbt_samples_import_and_export(shop, shared, load, schema, count):
    document = load(shop, shared)
    space, again = Space(shop, schema), Space(shop, schema)
    space.load(document)
    assert len(space.column("name", "metrics")) == count
    assert_valid(space, shared)
    again.load(space.export())
    definition = "(name, expression, filter, time_column)::text"
    assert again.column(definition, "metrics") == space.column(definition, "metrics")


def create_tables_for(db, model, schema):
    """OSI's samples come with no tables, so each dataset gets one with the columns that the model names."""

    def words(part):
        sql = " ".join(each["expression"] for each in part["expression"]["dialects"] if each["dialect"] != "MAQL")
        return set(re.findall(r"\b[a-z]\w*\b(?![.(])", re.sub(r"'.*?'", "", sql.lower())))

    columns = {dataset["name"]: set(dataset.get("primary_key", [])) for dataset in model["datasets"]}
    for dataset in model["datasets"]:
        columns[dataset["name"]].update(*map(words, dataset.get("fields", [])), *dataset.get("unique_keys", []))
    for link, end in itertools.product(model.get("relationships", []), ("from", "to")):
        columns[link[end]].update(link[f"{end}_columns"])
    of_metrics = set().union(*map(words, model.get("metrics", [])), re.findall(r'"filter": "(\w+)', str(model)))
    columns[model["datasets"][0]["name"]] |= of_metrics - set().union(*columns.values())
    db.execute(f"CREATE SCHEMA {schema}")
    for dataset in model["datasets"]:
        names = {name.lower() for name in columns[dataset["name"]]}
        typed = (f'"{name}" {"text" if name.endswith(("name", "flag")) else "numeric"}' for name in sorted(names))
        db.execute(f"CREATE TABLE IF NOT EXISTS {schema}.{dataset['source'].split('.')[-1]} ({', '.join(typed)})")


def test_osi_samples_import_and_export(shop, shared):
    files = sorted((shared / "formats/osi").glob("**/*.yaml"))
    documents = [text for file in files if "semantic_model:" in (text := file.read_text(encoding="utf-8"))]
    assert len(documents) >= 9
    for number, document in enumerate(documents):
        parsed = yaml.safe_load(document)
        model = (
            parsed["semantic_model"][0]
            if "semantic_model" in parsed
            else parsed["ontology_mappings"][0]["semantic_model"]
        )
        create_tables_for(shop, model, f"sample_{number}")
        space = Space(shop, f"sample_{number}")
        assert [name for kind, name in space.left_out(document) if kind != "property"] == []
        assert set(space.column("name", "metrics")) == {metric["name"] for metric in model.get("metrics", [])}
        assert_valid(space, shared)
