#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace coa::base {

namespace item_kind {
inline constexpr std::string_view kClass = "class";
inline constexpr std::string_view kProperty = "property";
inline constexpr std::string_view kShape = "shape";
inline constexpr std::string_view kTriplesMap = "triples_map";
inline constexpr std::string_view kMetric = "metric";
inline constexpr std::string_view kDimension = "dimension";
inline constexpr std::string_view kAxioms = "axioms";
}  // namespace item_kind

// One piece of a version. The room that owns the kind defines its JSON.
struct Item {
  std::string kind;
  std::string name;  // Unique within the kind; for a class or property, its IRI.
  std::string definition;
  std::vector<std::string> mentions;  // What it can be looked up by; for a triples map, its classes and predicates.
};

struct VersionInfo {
  std::string namespaceName;
  std::string baseIri;
  std::int64_t number = 0;  // 0 until something is published.

  std::string vocabularyIri() const { return baseIri + "schema#"; }
};

// The triples of a graph that have one kind of subject and one type of object.
struct TripleShape {
  int id = 0;
  bool blankSubject = false;
  std::string objectType;               // "iri", "blank" or a datatype.
  std::vector<std::string> predicates;  // Sorted.
};

// Triples in a table with the columns s, p, o and lang of type text, and shape of type integer. None is null, lang is
// empty for most, and no row comes twice.
struct StoredGraph {
  std::string iri;  // Empty for the default graph.
  std::string schema;
  std::string table;
  std::string sql;  // A query with those columns, in place of the table.
  std::vector<TripleShape> shapes;
};

// An immutable published version of a namespace, read piece by piece so that a query pays only for what it names.
// Lists are in name order, and leave `mentions` empty.
class Version {
 public:
  virtual ~Version() = default;

  virtual const VersionInfo& info() const = 0;
  virtual std::optional<std::string> definition(std::string_view kind, const std::string& name) const = 0;
  virtual std::vector<std::string> names(std::string_view kind) const = 0;
  virtual std::vector<Item> items(std::string_view kind) const = 0;
  virtual std::vector<Item> itemsMentioning(std::string_view kind, const std::string& mention) const = 0;

  // Whether more than this many do.
  virtual bool isMentionedOften(std::string_view kind, const std::string& mention, std::size_t often) const {
    return itemsMentioning(kind, mention).size() > often;
  }

  // The namespace's graphs, which are loaded and dropped apart from its versions.
  virtual std::vector<StoredGraph> storedGraphs() const { return {}; }
  // One of those that are in a dataset only where a query names them, such as <urn:coa:ontology>.
  virtual std::optional<StoredGraph> systemGraph(const std::string& /*iri*/) const { return std::nullopt; }
};

}  // namespace coa::base
