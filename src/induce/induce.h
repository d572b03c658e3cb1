#pragma once

#include <string>
#include <vector>

#include "base/version.h"
#include "ontology/terms.h"
#include "schema/table.h"

// Induction by rule: from approved tables to a T-Box, shapes and a mapping. docs/modelling.md states the rules.
namespace coa::induce {

using ColumnNames = std::vector<std::string>;

struct SourceColumn {
  std::string name;
  schema::TypeKind kind = schema::TypeKind::Text;
  std::string sqlType;
  std::vector<std::string> labels;  // Of an enum.
  bool notNull = false;
  ontology::Words words;
};

struct SourceKey {
  ColumnNames columns;
  bool primary = false;
  bool bySteward = false;
};

struct SourceJoin {
  ColumnNames columns;
  schema::TableName parent;
  ColumnNames parentColumns;
  std::string origin = "declared";
};

// A key or join that names a table or column which is not among the sources is ignored.
struct SourceTable {
  schema::TableName name;
  std::vector<SourceColumn> columns;
  std::vector<SourceKey> keys;
  std::vector<SourceJoin> joins;
  ontology::Words words;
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

// The same in JSON, from what coa_internal.induction_input() returns to {items, notes}.
std::string proposeFromJson(std::string_view input);

}  // namespace coa::induce
