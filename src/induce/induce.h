#pragma once

#include <string>
#include <vector>

#include "base/version.h"
#include "ontology/terms.h"
#include "schema/table.h"

// Induction by rule: from approved tables to a T-Box, shapes and a mapping. docs/modelling.md states the rules.
namespace coa::induce {

using ColumnNames = std::vector<std::string>;

// A rule as a steward approved it: ontology::ValueRule, with a column in place of the property.
struct SourceRule {
  std::string constraint;
  std::string column;
  std::string number;
  ColumnNames via;  // With any, `column` is of the parent that they lead to.
  schema::TableName parent;
};

struct SourceColumn {
  std::string name;
  schema::TypeKind kind = schema::TypeKind::Text;
  std::string sqlType;
  std::vector<std::string> labels;  // Of an enum.
  bool notNull = false;
  ontology::Words words;
  std::string label;  // Empty: the words of its name.
  ontology::ColumnRole role = ontology::ColumnRole::Other;
  bool personal = false;
  std::vector<SourceRule> rules;
};

struct SourceKey {
  ColumnNames columns;
  bool primary = false;
  bool bySteward = false;
  bool inferred = false;  // And no steward has confirmed it, so it neither names rows nor serves a rewrite.
};

struct SourceJoin {
  ColumnNames columns;
  schema::TableName parent;
  ColumnNames parentColumns;
  std::string origin = "declared";
};

// The rows of a table that pass a condition.
struct DefinedClass {
  std::string name;
  ontology::Condition condition;
  ontology::Words words;
};

// A key or join that names a table or column which is not among the sources is ignored.
struct SourceTable {
  schema::TableName name;
  std::vector<SourceColumn> columns;
  std::vector<SourceKey> keys;
  std::vector<SourceJoin> joins;
  ontology::Words words;
  std::string label;  // Empty: the words of its name.
  std::optional<ontology::Condition> filter;
  std::vector<DefinedClass> classes;
  std::vector<base::Item> metrics;  // Approved suggestions, which pass through.
};

// What the current version calls things. Those names are kept.
struct Published {
  std::vector<ontology::Class> classes;
  std::vector<ontology::Shape> shapes;
};

struct Proposal {
  std::vector<base::Item> items;   // All of them, changed or not.
  std::vector<std::string> notes;  // Choices that a steward may want to look at.
};

Proposal propose(const std::string& baseIri, const std::vector<SourceTable>& tables, const Published& published);

// The same from {base_iri, tables, published}, as coa_internal.draft_proposal() writes it.
Proposal proposeFromJson(std::string_view input);

// In JSON, as coa_internal.publish takes it.
std::string upsertOf(const base::Item& item);

// The items of one defined class, as a list of upserts, from {base_iri, defined, class, map}: the last two are the
// published items of its table.
std::string defineClassFromJson(std::string_view input);

}  // namespace coa::induce
