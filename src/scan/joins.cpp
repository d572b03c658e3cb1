// Joins that nothing declares: which columns to try, and which of a column's findings to keep.

#include <algorithm>
#include <cmath>
#include <set>

#include "base/cancellation.h"
#include "scan/referrer.h"
#include "scan/steps.h"
#include "schema/quoting.h"

namespace coa::scan {
namespace {

bool mayRefer(const Referrer& child) {
  const bool joined = std::ranges::any_of(
      child.table().joins, [&](const Join& join) { return std::ranges::count(join.columns, child.columnIndex()) > 0; });
  const bool keyLike =
      !hasValues(child.column()) || !child.column().profile->hashes.empty() || child.column().family == Family::Time;
  return !joined && keyLike && child.column().role != ontology::ColumnRole::Flag &&
         !schema::Type(child.column().kind).isFloat();
}

// Beside an owner_type, an owner_id refers to another table from row to row.
void doubtIfTyped(const Referrer& child, Finding& finding) {
  Words wanted = stemOf(child.column());
  wanted.emplace_back("type");
  const auto type = std::ranges::find_if(child.table().columns, [&](const Column& column) {
    return column.reading.words == wanted && hasValues(column) && column.profile->distinct > 1;
  });
  if (finding.match <= NameMatch::Part && wanted.size() > 1 && type != child.table().columns.end()) {
    finding.join.confidence = std::min(finding.join.confidence, kInDoubt);
    finding.join.evidence += "; but " + schema::quoteIdentifier(type->name) + " may name another table in some rows";
  }
}

// Where two tables fit about as well, a steward must choose.
void addBest(std::vector<Finding>& findings, std::vector<Join>& joins) {
  std::ranges::stable_sort(findings, std::greater(), &Finding::rank);
  if (findings.empty()) {
    return;
  }
  const auto rival =
      std::ranges::find_if(findings, [&](const Finding& each) { return each.join.parent != findings[0].join.parent; });
  const bool tied =
      rival != findings.end() && rival->match == findings[0].match && findings[0].rank - rival->rank < 0.015;
  joins.push_back(findings[0].join);
  if (tied) {
    joins.push_back(rival->join);
    for (auto join = joins.end() - 2; join != joins.end(); ++join) {
      join->confidence = std::min(join->confidence, kInDoubt);
      join->evidence += "; another table fits as well";
    }
  }
}

void addJoinsOfColumn(Referrer& child, const ParentIndex& index, std::vector<Join>& joins) {
  std::vector<Finding> single;
  std::vector<Finding> composite;
  for (Finding& finding : findByName(child, index)) {
    (finding.join.columns.size() > 1 ? composite : single).push_back(std::move(finding));
  }
  const bool named =
      std::ranges::any_of(single, [](const Finding& each) { return each.join.confidence >= kHighConfidence; });
  if (std::optional<Finding> nameless = !named && composite.empty() ? findByValue(child, index) : std::nullopt) {
    single.push_back(std::move(*nameless));
  }
  for (Finding& finding : single) {
    doubtIfTyped(child, finding);
  }
  addBest(single, joins);
  addBest(composite, joins);
}

std::vector<Join> joinsFrom(const Survey& survey, std::size_t table, const ParentIndex& index, RowSource& source) {
  std::vector<Join> joins;
  for (std::size_t column = 0; column < survey.tables[table].columns.size(); ++column) {
    base::checkpoint();
    if (Referrer child(survey, table, column, source); mayRefer(child)) {
      addJoinsOfColumn(child, index, joins);
    }
  }
  return joins;
}

std::set<std::string> schemasWithTables(const Survey& survey) {
  std::set<std::string> schemas;
  for (const Table& table : survey.tables) {
    if (!table.isView) {
      schemas.insert(table.name.schema);
    }
  }
  return schemas;
}

// That other rows refer to a key is evidence for it too.
void supportKey(Table& parent, const Join& join, const Table& child) {
  const auto key = std::ranges::find(parent.keys, join.parentColumns, &Key::columns);
  if (key->confidence < kHighConfidence && join.confidence >= kHighConfidence && parent.rows > 0) {
    key->confidence = kHighConfidence;
    key->primary = std::ranges::none_of(parent.keys, &Key::primary);
    key->evidence += "; " + schema::quoteIdentifier(child.name.name) + " refers to it";
  }
}

// In a few rows, another table's key is often unique by chance.
void doubtKey(Table& child, const Join& join) {
  const auto key = std::ranges::find(child.keys, join.columns, &Key::columns);
  if (key != child.keys.end() && key->inferred && join.confidence >= kHighConfidence &&
      child.rows < limits::kTellingRows && ownershipOf(child, child.columns[join.columns[0]]) < Ownership::Bare) {
    key->confidence = std::min(key->confidence, 0.6);
    key->primary = false;
    key->evidence = "unique and never null in " + rowsInWords(child) + ", but it refers to another table";
  }
}

}  // namespace

void inferJoins(Survey& survey, RowSource& source) {
  const ParentIndex index(survey);
  std::vector<std::vector<Join>> found;
  for (std::size_t table = 0; table < survey.tables.size(); ++table) {
    survey.report("finding joins", table, survey.tables.size());
    found.push_back(joinsFrom(survey, table, index, source));
  }
  survey.report("finding joins", survey.tables.size(), survey.tables.size());
  const std::set<std::string> withTables = schemasWithTables(survey);
  for (std::size_t table = 0; table < survey.tables.size(); ++table) {
    Table& child = survey.tables[table];
    // Its rows are those of other tables, which have the join themselves.
    const bool repeatsTables = child.isView && withTables.contains(child.name.schema);
    for (Join& join : found[table]) {
      join.confidence = std::floor(std::min(join.confidence, repeatsTables ? kInDoubt : 1) * 100 + 1e-6) / 100;
      supportKey(survey.tables[join.parent], join, child);
      doubtKey(child, join);
      child.joins.push_back(std::move(join));
    }
  }
}

}  // namespace coa::scan
