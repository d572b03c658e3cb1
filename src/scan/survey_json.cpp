// Between a survey and the catalog. control/parts/23_survey.sql has the other half.

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/cancellation.h"
#include "scan/steps.h"
#include "scan/weigh_join.h"

namespace coa::scan {
namespace {

using nlohmann::json;
using schema::TypeKind;

Family familyOf(TypeKind kind, const std::string& category) {
  if (category == "S" || category == "E") {
    return Family::Text;
  }
  if (schema::Type(kind).isNumber()) {
    return Family::Number;
  }
  if (kind >= TypeKind::Date && kind <= TypeKind::TimestampTz && kind != TypeKind::TimeTz) {
    return Family::Time;
  }
  return kind == TypeKind::Uuid ? Family::Uuid : kind == TypeKind::Boolean ? Family::Boolean : Family::Opaque;
}

Column surveyColumnFrom(const json& input) {
  const std::string category = input.at("category");
  Column column{.id = input.at("id"), .name = input.at("name")};
  column.baseType = input.at("base_type");
  column.kind = category == "E" ? TypeKind::Enum : schema::typeKindNamed(column.baseType);
  column.family = familyOf(column.kind, category);
  column.notNull = input.at("not_null");
  column.readable = input.at("readable");
  column.comment = input.value("comment", "");
  column.codes = input.value("codes", Words());
  column.meanings = input.value("meanings", Meanings());
  if (input.contains("personal")) {
    column.personalBySteward = input.at("personal").get<bool>();
  }
  if (input.contains("role")) {
    column.roleBySteward = ontology::columnRoleNamed(input.at("role").get<std::string>());
  }
  return column;
}

// None if one of them is gone or rejected.
std::optional<ColumnIndexes> indexesOf(const Table& table, const std::vector<std::string>& names) {
  ColumnIndexes indexes;
  for (const std::string& name : names) {
    const auto found = std::ranges::find(table.columns, name, &Column::name);
    if (found == table.columns.end()) {
      return std::nullopt;
    }
    indexes.push_back(found - table.columns.begin());
  }
  return indexes;
}

Table surveyTableFrom(const json& input) {
  const std::string kind = input.at("kind");
  Table table{.id = input.at("id"), .name = ontology::tableNameFrom(input)};
  table.isView = kind.ends_with("view");
  table.isStored = kind != "view" && kind != "foreign table";
  table.hasChildren = input.at("has_children");
  table.server = input.value("server", "");
  table.error = input.value("error", "");
  for (const json& column : input.at("columns")) {
    table.columns.push_back(surveyColumnFrom(column));
  }
  for (const json& key : input.at("keys")) {
    if (const std::optional<ColumnIndexes> columns = indexesOf(table, key.at("columns"))) {
      table.keys.push_back({.columns = *columns, .primary = key.at("primary")});
    }
  }
  for (const json& first : input.at("indexed")) {
    if (const std::optional<ColumnIndexes> column = indexesOf(table, {first.get<std::string>()})) {
      table.columns[column->front()].leadsIndex = true;
    }
  }
  return table;
}

// A table at a time, so that the input is never one large tree.
Survey surveyFrom(std::string_view input) {
  Survey survey;
  std::vector<json> joins;
  std::map<std::int64_t, std::size_t> places;
  const auto takeTable = [&](int depth, json::parse_event_t event, json& parsed) {
    if (depth != 1 || event != json::parse_event_t::object_end) {
      return true;
    }
    base::checkpoint();
    places[parsed.at("id")] = survey.tables.size();
    survey.tables.push_back(surveyTableFrom(parsed));
    joins.push_back(std::move(parsed.at("joins")));
    return false;
  };
  [[maybe_unused]] const json emptied = json::parse(input, takeTable);
  for (std::size_t i = 0; i < joins.size(); ++i) {
    Table& table = survey.tables[i];
    for (const json& join : joins[i]) {
      const auto parent = places.find(join.at("parent"));
      const std::optional<ColumnIndexes> columns = indexesOf(table, join.at("columns"));
      const std::optional<ColumnIndexes> parentColumns =
          parent == places.end() ? std::nullopt : indexesOf(survey.tables[parent->second], join.at("parent_columns"));
      if (columns && parentColumns) {
        (join.at("rejected") ? table.rejectedJoins : table.joins).push_back({*columns, parent->second, *parentColumns});
      }
    }
  }
  return survey;
}

json columnRow(const Table& table, const Column& column) {
  json row = {{"id", column.id},
              {"table_id", table.id},
              {"role", ontology::nameOf(column.role)},
              {"personal", column.personal}};
  if (!column.profile) {
    return row;
  }
  const Profile& profile = *column.profile;
  row["sampled_rows"] = table.rows;
  row["whole_table"] = table.whole;
  row["null_share"] =
      static_cast<double>(table.rows - profile.values) / static_cast<double>(std::max<std::size_t>(table.rows, 1));
  if (column.family != Family::Opaque) {
    row["distinct_count"] = profile.distinct;
  }
  if (!column.personal) {
    if (profile.min) {
      row["min_value"] = *profile.min;
      row["max_value"] = *profile.max;
    }
    if (profile.distinct > 0) {
      row[profile.domain.empty() ? "examples" : "domain"] = profile.domain.empty() ? profile.examples : profile.domain;
    }
  }
  return row;
}

json suggestionRow(const Table& table, const Suggestion& suggestion) {
  json row = {{"table_id", table.id},
              {"column_name", suggestion.column},
              {"kind", suggestion.kind},
              {"name", suggestion.name},
              {"value", json::parse(suggestion.value)},
              {"origin", suggestion.declared ? "declared" : "profiled"},
              {"confidence", suggestion.confidence},
              {"evidence", suggestion.evidence}};
  if (suggestion.source.table != 0) {
    row["source_table_id"] = suggestion.source.table;
    row["source_columns"] = suggestion.source.columns;
  }
  return row;
}

void appendRow(std::string& list, const json& row) { list += (list.size() > 1 ? "," : "") + row.dump(); }

std::vector<std::string> listsOfFindings(const Survey& survey) {
  std::vector<std::string> lists(5, "[");
  for (const Table& table : survey.tables) {
    base::checkpoint();
    appendRow(lists[0], {{"id", table.id}, {"sampled", table.sampled}, {"error", table.error}});
    for (const Column& column : table.columns) {
      appendRow(lists[1], columnRow(table, column));
    }
    for (const Key& key : table.keys) {
      if (key.inferred) {
        appendRow(lists[2], {{"table_id", table.id},
                             {"columns", namesOf(table, key.columns)},
                             {"confidence", std::round(key.confidence * 100) / 100},
                             {"evidence", key.evidence}});
      }
    }
    for (const Join& join : table.joins) {
      const Table& parent = survey.tables[join.parent];
      if (join.inferred) {
        appendRow(lists[3], {{"from_table_id", table.id},
                             {"from_columns", namesOf(table, join.columns)},
                             {"to_table_id", parent.id},
                             {"to_columns", namesOf(parent, join.parentColumns)},
                             {"confidence", join.confidence},
                             {"evidence", join.evidence},
                             {"matched_share", join.matchedShare ? json(*join.matchedShare) : json()}});
      }
    }
    for (const Suggestion& suggestion : table.suggestions) {
      appendRow(lists[4], suggestionRow(table, suggestion));
    }
  }
  for (std::string& list : lists) {
    list += ']';
  }
  return lists;
}

}  // namespace

std::vector<std::string> surveyFromJson(std::string_view input, std::size_t sampleRows, RowSource& source,
                                        Progress report) {
  Survey survey = surveyFrom(input);
  survey.sampleRows = sampleRows;
  survey.report = report;
  runSurvey(survey, source);
  return listsOfFindings(survey);
}

std::optional<std::string> weighJoinFromJson(std::string_view input, const JoinEnds& ends, RowSource& source) {
  Survey survey = surveyFrom(input);
  const auto child = std::ranges::find(survey.tables, ends.fromTable, &Table::id);
  const auto parent = std::ranges::find(survey.tables, ends.toTable, &Table::id);
  if (child == survey.tables.end() || parent == survey.tables.end()) {
    return std::nullopt;
  }
  const std::optional<ColumnIndexes> columns = indexesOf(*child, ends.fromColumns);
  const std::optional<ColumnIndexes> parentColumns = indexesOf(*parent, ends.toColumns);
  if (!columns || !parentColumns || columns->empty() || columns->size() != parentColumns->size()) {
    return std::nullopt;
  }
  const std::optional<Weight> weight = weighJoin(*child, *columns, *parent, *parentColumns, source);
  if (!weight) {
    return std::nullopt;
  }
  return json{{"values", weight->overlap.values},
              {"found", weight->overlap.found},
              {"confidence", weight->confidence},
              {"evidence", weight->evidence}}
      .dump();
}

}  // namespace coa::scan
