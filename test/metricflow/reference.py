"""MetricFlow's own compiler, set up for the same documents and tables as coa."""

import logging
import re
from types import SimpleNamespace

import yaml
from metricflow.engine.metricflow_engine import MetricFlowEngine, MetricFlowQueryRequest
from metricflow.protocols.sql_client import SqlEngine
from metricflow.sql.render.postgres import PostgresSQLSqlPlanRenderer
from metricflow_semantic_interfaces.parsing.dir_to_model import parse_yaml_files_to_validation_ready_semantic_manifest
from metricflow_semantic_interfaces.parsing.objects import YamlConfigFile
from metricflow_semantics.errors.error_classes import InvalidQueryException
from metricflow_semantics.model.semantic_manifest_lookup import SemanticManifestLookup

logging.disable(logging.WARNING)

# dbt users supply a table of all periods. These reach well past the rows, so that they cut no offset or window short.
SPINES = """
CREATE SCHEMA spines;
CREATE TABLE spines.mf_time_spine AS
  SELECT ds, ds::date AS alien_day FROM generate_series(timestamp '2018-01-01', '2023-12-31', '1 day') AS ds;
CREATE TABLE spines.mf_time_spine_hour AS
  SELECT ts FROM generate_series(timestamp '2019-12-25', '2020-01-31', '1 hour') AS ts;
ANALYZE;
"""
PROJECT = {
    "time_spines": [
        {
            "node_relation": {"schema_name": "spines", "alias": "mf_time_spine"},
            "primary_column": {"name": "ds", "time_granularity": "day"},
            "custom_granularities": [{"name": "alien_day"}],
        },
        {
            "node_relation": {"schema_name": "spines", "alias": "mf_time_spine_hour"},
            "primary_column": {"name": "ts", "time_granularity": "hour"},
        },
    ]
}


def for_postgresql(model, schema):
    """MetricFlow has no approximate percentiles here, and would divide counts as integers, which warehouses do not."""
    for measure in model.get("measures", []):
        measure.get("agg_params", {}).pop("use_approximate_percentile", None)
        if str(measure.get("expr")) == "1" and measure["agg"].lower() == "sum":
            measure["expr"] = "1.0"
    table = re.search(r"'(\w+)'", model.pop("model"))[1] if "model" in model else model["node_relation"]["alias"]
    return model | {"node_relation": {"schema_name": schema, "alias": table}}


def objects_of(document, schema):
    """The models and metrics of a document in either form, one to a YAML document, which is all MetricFlow reads."""
    separated = re.sub(r"^(semantic_models|metrics|models):", r"---\n\g<0>", document, flags=re.MULTILINE)
    for part in filter(None, yaml.safe_load_all(separated)):
        for model in part.get("semantic_models", [part["semantic_model"]] if "semantic_model" in part else []):
            yield {"semantic_model": for_postgresql(model, schema)}
        for metric in part.get("metrics", [part["metric"]] if "metric" in part else []):
            parameters = metric["type_params"]
            for side in parameters.keys() & {"numerator", "denominator"}:
                if isinstance(parameters[side], str):
                    parameters[side] = {"name": parameters[side]}
            yield {"metric": metric}


class Reference:
    def __init__(self, document, schema):
        objects = [*objects_of(document, schema), {"project_configuration": PROJECT}]
        file = YamlConfigFile(filepath="model.yaml", contents=yaml.dump_all(objects))
        manifest = parse_yaml_files_to_validation_ready_semantic_manifest([file]).semantic_manifest
        self.metrics = sorted(metric.name for metric in manifest.metrics if not metric.type_params.is_private)
        self.inputs = {metric.name: metric.input_metrics for metric in manifest.metrics}
        dialect = SimpleNamespace(sql_engine_type=SqlEngine.POSTGRES, sql_plan_renderer=PostgresSQLSqlPlanRenderer())
        self.engine = MetricFlowEngine(SemanticManifestLookup(manifest), dialect)

    def offsets(self, metric):
        """For each way from a metric down to an aggregate, the units of the offsets on it."""
        for part in self.inputs[metric]:
            unit = part.offset_window.granularity if part.offset_window else part.offset_to_grain
            for below in list(self.offsets(part.name)) or [[]]:
                yield [unit.lower(), *below] if unit else below

    def sql(self, metrics, group_by):
        """None where MetricFlow does not allow the grouping."""
        request = MetricFlowQueryRequest.create(metric_names=metrics, group_by_names=group_by)
        try:
            return self.engine.explain(request).sql_statement.sql
        except InvalidQueryException:
            return None
