#include "rewrite/logical_tables.h"

#include <algorithm>
#include <array>

#include "rewrite/matching.h"
#include "rewrite/vocabulary.h"
#include "schema/quoting.h"

namespace coa::rewrite {
namespace {

bool namesItsTerm(const mapping::Rule& rule) { return rule.predicate.map.source == mapping::TermMap::Source::Constant; }

TypeKind familyOf(const Type& type) {
  if (type.isNumber()) {
    return TypeKind::Numeric;
  }
  if (type.kind == TypeKind::Date || type.kind == TypeKind::TimestampTz) {
    return TypeKind::Timestamp;
  }
  return type.kind == TypeKind::Char ? TypeKind::Text : type.kind;
}

// A steward may join columns of types that the server does not compare, such as text and integer.
ExprPtr joinCondition(const ExprPtr& child, const ExprPtr& parent) {
  const bool builtIn = child->type.kind < TypeKind::Enum;
  const bool comparable = child->type == parent->type || (builtIn && familyOf(child->type) == familyOf(parent->type));
  return comparable ? columnsEqual(child, parent) : columnsEqual(lexicalOf(child), lexicalOf(parent));
}

// The keys whose columns all still exist.
std::vector<std::vector<int>> keysIn(const schema::Table& table, const std::vector<std::vector<std::string>>& named) {
  std::vector<std::vector<int>> keys;
  for (const std::vector<std::string>& names : named) {
    std::vector<int> key;
    std::ranges::transform(names, std::back_inserter(key),
                           [&](const std::string& name) { return table.find(name).value_or(-1); });
    if (std::ranges::find(key, -1) == key.end()) {
      keys.push_back(std::move(key));
    }
  }
  return keys;
}

schema::TablePtr tableOfQuery(const mapping::SqlQuery& query) {
  schema::Table table{{"", "mapping_query"}};
  for (const mapping::QueryColumn& column : query.columns) {
    table.columns.push_back({column.name, column.value.type});
  }
  table.keys = keysIn(table, query.keys);
  table.sql = query.text;
  return std::make_shared<const schema::Table>(std::move(table));
}

// Whether some values make it raise an error: it casts to something other than text, divides, or calls a function
// that reads text or has a narrow domain. The server wrote the text, so its spelling is regular.
bool mayFail(const mapping::SqlFragment& fragment) {
  static constexpr auto kRisks = std::to_array<std::string_view>(
      {" / ", " % ", " ^ ", "div(", "mod(", "sqrt(", "ln(", "log(", "log10(", "power(", "pow(", "acos(", "asin(",
       "to_date(", "to_timestamp(", "to_number(", "make_", "decode("});
  return std::ranges::any_of(fragment.pieces, [](std::string_view piece) {
    for (std::size_t at = piece.find("::"); at != std::string_view::npos; at = piece.find("::", at + 2)) {
      const std::string_view type = piece.substr(at + 2);
      if ((at == 0 || piece[at - 1] != '\'') && !type.starts_with("text") && !type.starts_with("character")) {
        return true;
      }
    }
    return std::ranges::any_of(kRisks,
                               [&](std::string_view risk) { return piece.find(risk) != std::string_view::npos; });
  });
}

}  // namespace

LogicalTables::LogicalTables(const mapping::Rule& rule, Context& context) : rule_(rule), context_(context) {
  std::ranges::for_each(rule.tables, [this](const mapping::RuleTable& table) { open(table); });
  for (std::size_t i = 1; i < rule.tables.size(); ++i) {
    for (const mapping::JoinCondition& condition : rule.tables[i].joinToFirst) {
      const ExprPtr child = column(0, condition.child);
      sql::addCondition(conditions_, joinCondition(child, column(i, condition.parent)));
    }
  }
}

ExprPtr LogicalTables::column(std::size_t table, const std::string& name) {
  const mapping::SqlQuery* query = rule_.tables[table].query.get();
  if (query == nullptr || query->opaque) {
    return columnOf(scans_[firstScans_[table]], name);
  }
  const auto found = std::ranges::find(query->columns, name, &mapping::QueryColumn::name);
  if (found == query->columns.end()) {
    throw base::Error(sqlstate::kUndefinedColumn,
                      "the query of triples map " + rule_.origin + " has no column " + schema::quoteIdentifier(name));
  }
  ExprPtr value = valueOf(found->value, firstScans_[table]);
  if (query->conditions.empty() || !mayFail(found->value)) {
    return value;
  }
  // The value may end up in a WHERE, whose parts the server tests in any order. As a fragment, no rewrite undoes this.
  return sql::fragment({"(CASE WHEN ", " THEN ", " END)"},
                       {sql::allOf(conditionsOf(*query, firstScans_[table])), value}, value->type);
}

sql::Select LogicalTables::block() && {
  sql::Select select{.where = std::move(conditions_)};
  for (sql::Scan& scan : scans_) {
    if (context_.bindings) {
      scan.origin = rule_.origin + (namesItsTerm(rule_) ? " for " + abbreviate(termOf(rule_), context_) : "");
    }
    select.from.push_back(sql::makeRelation(std::move(scan)));
  }
  return select;
}

void LogicalTables::open(const mapping::RuleTable& table) {
  firstScans_.push_back(scans_.size());
  if (table.query && !table.query->opaque) {
    openParts(*table.query);
    if (!table.name.name.empty()) {  // A table under a filter, which leaves its keys true.
      scans_.back().assertedKeys = keysIn(*scans_.back().table, table.assertedKeys);
    }
    return;
  }
  sql::Scan& scan = scans_.emplace_back(table.query ? opaqueScan(*table.query) : scanOf(table.name));
  scan.assertedKeys = keysIn(*scan.table, table.assertedKeys);
}

void LogicalTables::openParts(const mapping::SqlQuery& query) {
  const std::size_t first = scans_.size();
  for (const schema::TableName& name : query.tables) {
    scans_.push_back(scanOf(name));
  }
  for (const ExprPtr& condition : conditionsOf(query, first)) {
    sql::addCondition(conditions_, condition);
  }
}

Exprs LogicalTables::conditionsOf(const mapping::SqlQuery& query, std::size_t first) {
  Exprs conditions;
  for (const auto& [left, right] : query.joins) {
    const ExprPtr leftColumn = columnOf(scans_[first + left.table], left.name);
    sql::addCondition(conditions, joinCondition(leftColumn, columnOf(scans_[first + right.table], right.name)));
  }
  for (const mapping::SqlFragment& condition : query.conditions) {
    sql::addCondition(conditions, valueOf(condition, first));
  }
  return conditions;
}

sql::Scan LogicalTables::scanOf(const schema::TableName& name) {
  const schema::TablePtr table = context_.catalog.table(name);
  sql::Scan scan = context_.ids.scan(table ? table : std::make_shared<const schema::Table>(schema::Table{name}));
  if (!table) {
    refuse(scan, sqlstate::kUndefinedTable, "table " + schema::quoteTable(name) + " no longer exists");
  } else if (!table->readable) {
    refuse(scan, sqlstate::kInsufficientPrivilege, "permission denied for table " + schema::quoteTable(name));
  }
  return scan;
}

sql::Scan LogicalTables::opaqueScan(const mapping::SqlQuery& query) {
  schema::TablePtr& table = context_.opaqueQueries[query.text];
  if (!table) {
    table = tableOfQuery(query);
  }
  std::vector<sql::Scan> read;
  std::ranges::transform(query.tables, std::back_inserter(read), [this](const auto& name) { return scanOf(name); });
  for (const mapping::ColumnReference& column : query.reads) {
    columnOf(read[column.table], column.name);
  }
  sql::Scan scan = context_.ids.scan(table);
  for (const sql::Scan& part : read) {
    scan.refusal = scan.refusal ? scan.refusal : part.refusal;
  }
  return scan;
}

ExprPtr LogicalTables::columnOf(sql::Scan& scan, const std::string& name) {
  const std::optional<int> index = scan.table->find(name);
  if (!index || !scan.table->columns[*index].readable) {
    const std::string column =
        "column " + schema::quoteIdentifier(name) + " of table " + schema::quoteTable(scan.table->name);
    refuse(scan, index ? sqlstate::kInsufficientPrivilege : sqlstate::kUndefinedColumn,
           index ? "permission denied for " + column : column + " no longer exists");
  }
  return index ? scan.columnAt(*index) : sql::column(context_.ids.next(), TypeKind::Text);
}

ExprPtr LogicalTables::valueOf(const mapping::SqlFragment& fragment, std::size_t firstScan) {
  Exprs columns;
  for (const mapping::ColumnReference& column : fragment.columns) {
    columns.push_back(columnOf(scans_[firstScan + column.table], column.name));
  }
  return fragment.pieces.empty() ? columns.at(0) : sql::fragment(fragment.pieces, std::move(columns), fragment.type);
}

void LogicalTables::refuse(sql::Scan& scan, std::string_view sqlState, std::string message) {
  const bool denied = sqlState == sqlstate::kInsufficientPrivilege;
  readable_ = readable_ && !denied;
  if (scan.refusal) {
    return;
  }

  scan.refusal = std::make_shared<const base::Error>(
      base::Error(sqlState, std::move(message))
          .withDetail("The query needs it for " +
                      (namesItsTerm(rule_) ? abbreviate(termOf(rule_), context_) : rule_.origin) + ".")
          .withHint(denied ? "coa reads with your own rights: you need USAGE on the schema, and SELECT on the "
                             "term's columns and on the keys of its tables."
                           : "A steward can run coa.scan(), then accept a new coa.induce()."));
}

}  // namespace coa::rewrite
