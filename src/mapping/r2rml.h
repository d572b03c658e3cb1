#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/version.h"
#include "mapping/sql_query.h"
#include "ontology/condition.h"
#include "rdf/term.h"
#include "schema/table.h"

// A mapping, in the terms of https://www.w3.org/TR/r2rml/. Names of tables and columns are exact and unquoted.
namespace coa::mapping {

struct TermMap {
  enum class Source : std::uint8_t {
    Constant,
    Column,
    Template,
    Row,  // A distinct blank node for each row of a table with no key. R2RML has no word for it.
  };
  Source source = Source::Constant;
  rdf::TermKind kind = rdf::TermKind::Iri;
  std::string value;     // The constant's text, the column, or the template with bare column names in braces.
  std::string datatype;  // Empty: the natural one for the column's type as it is at query time.
  std::string language;
  std::string base;           // Of an IRI read from a column: what stands before one that is not absolute.
  bool keepsPadding = false;  // Of a literal read from a char(n) column, as R2RML wants.

  bool operator==(const TermMap&) const = default;
};

// Of a term map with a constant.
rdf::Term constantOf(const TermMap& map);

struct JoinCondition {
  std::string child;
  std::string parent;

  bool operator==(const JoinCondition&) const = default;
};

// The subjects of another triples map, for the rows of its table that join.
struct Reference {
  std::string parentMap;
  std::vector<JoinCondition> conditions;

  bool operator==(const Reference&) const = default;
};

struct PredicateObjectMap {
  TermMap predicate;
  TermMap object;                      // Unused when there is a reference.
  std::optional<Reference> reference;  // Its parent has a subject of its own, not a subject reference.
  std::vector<TermMap> graphs;         // Besides those of the triples map.
};

struct TriplesMap {
  std::string name;  // An IRI.
  schema::TableName table;
  std::vector<std::vector<std::string>> assertedKeys;  // Vouched for by a steward, where the server proves nothing.
  TermMap subject;                                     // Unused when there is a subject reference.
  std::optional<Reference> subjectReference;           // For a link that runs through a junction table.
  std::vector<std::string> classes;
  std::vector<PredicateObjectMap> predicateObjects;
  std::optional<SqlQuery> query;                 // In place of the table.
  std::vector<TermMap> graphs;                   // With none here or beside a predicate, the default graph.
  bool imported = false;                         // Induction leaves such a map alone.
  std::optional<ontology::Condition> condition;  // On the rows of the table, besides its filter.
};

inline constexpr std::string_view kDefaultGraph = "http://www.w3.org/ns/r2rml#defaultGraph";
// Mentioned by a triples map whose predicate, or whose object of rdf:type, comes from a column or template.
inline constexpr std::string_view kAnyTerm = "*";

// The stored form. The item mentions every constant predicate and class, whether by rr:class or as an object of
// rdf:type, and rdf:type itself when there is a class.
base::Item toItem(const TriplesMap& map);
TriplesMap triplesMapFrom(const std::string& name, const std::string& definition);

}  // namespace coa::mapping
