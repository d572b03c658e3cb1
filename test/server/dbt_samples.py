"""The two dbt projects of the shared data, as tables that declare no keys and as documents."""

import csv

import yaml
from psycopg2.extras import execute_values

SEED_TYPES = {"ds": "date", "transaction_amount_usd": "numeric"}
SNAPSHOT_TYPES = {"STRING": "text", "TIME": "timestamp", "FLOAT": "float8", "INT": "integer", "BOOLEAN": "boolean"}


def create_table(session, table, columns, rows):
    session.execute(f"CREATE TABLE {table} ({', '.join(f'{name} {kind}' for name, kind in columns)})")
    with session.connection.cursor() as cursor:
        execute_values(cursor, f"INSERT INTO {table} VALUES %s", rows)


def concatenated(files):
    return "\n".join(file.read_text(encoding="utf-8") for file in files)


def load_tutorial(session, shared):
    """Creates the schema `tutorial`, and returns the project's files as one document."""
    project = shared / "formats/dbt/tutorial"
    session.execute("CREATE SCHEMA tutorial")
    for seed in project.glob("seeds/*_seed.csv"):
        header, *rows = csv.reader(seed.read_text(encoding="utf-8").splitlines())
        columns = [(name, SEED_TYPES.get(name, "text")) for name in header]
        create_table(session, f"tutorial.{seed.stem.removesuffix('_seed')}", columns, rows)
    return concatenated(sorted(project.glob("models/*.yml")))


def load_test_model(session, shared):
    """Creates the schema `test_model`, and returns the files of MetricFlow's test model as one document."""
    project = shared / "formats/dbt/simple_manifest"
    session.execute("CREATE SCHEMA test_model")
    for file in project.glob("tables/*.yaml"):
        snapshot = yaml.safe_load(file.read_text(encoding="utf-8"))["table_snapshot"]
        columns = [(column["name"], SNAPSHOT_TYPES[column["type"]]) for column in snapshot["column_definitions"]]
        create_table(session, f"test_model.{snapshot['table_name']}", columns, snapshot["rows"])
    return concatenated(sorted([*project.glob("*.yaml"), *project.glob("semantic_models/*.yaml")]))
