#pragma once

#include <cstdint>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "base/version.h"
#include "schema/table.h"

// The T-Box and its shapes. Tables share properties, so what one table means by a property sits on its shape.
namespace coa::ontology {

// What people say about a table or a column.
struct Words {
  std::string description;
  std::vector<std::string> synonyms;
  std::map<std::string, std::vector<std::string>> meanings;  // From a stored code to the words for it.
  std::string origin = "declared";

  bool operator==(const Words&) const = default;
};

struct Class {
  std::string iri;
  std::string label;
  Words words;
  schema::TableName table;
  std::vector<std::string> key;  // The columns of a row's IRI. Empty when rows are blank nodes.
  std::string rowPath;           // Between the base IRI and the key. Reserved, but not in use, for a subclass.
  std::vector<std::string> superClasses;

  bool operator==(const Class&) const = default;
};

enum class PropertyKind : std::uint8_t { Literal, Link };

struct Property {
  std::string iri;
  std::string label;
  PropertyKind kind = PropertyKind::Literal;
  Words words;  // Empty unless every table that has the property says the same.

  bool operator==(const Property&) const = default;
};

struct LinkTarget {
  std::string classIri;
  schema::TableName table;
  std::vector<std::string> columns;
  std::optional<schema::TableName> junction;  // Set for a direct link through one.

  bool operator==(const LinkTarget&) const = default;
};

// A property as one class has it.
struct PropertyShape {
  std::string property;
  std::string label;
  Words words;
  std::string origin = "declared";  // Of the column or the join.
  // A literal's one column, or the columns that lead to a link's target: the junction's, if it runs through one.
  std::vector<std::string> columns;
  bool required = false;
  bool singleValued = true;
  std::string datatype;  // These three describe a literal.
  std::string sqlType;
  std::vector<std::string> allowedValues;
  std::optional<LinkTarget> link;

  bool operator==(const PropertyShape&) const = default;
};

struct Shape {
  std::string iri;
  std::string targetClass;
  schema::TableName table;
  std::vector<PropertyShape> properties;

  bool operator==(const Shape&) const = default;
};

// How an item mentions a table: "schema"."table", always quoted.
std::string tableMention(const schema::TableName& table);

// The stored forms, which the catalog's views also read. A class mentions its table and superclasses; a shape mentions
// its table, class and properties.
base::Item toItem(const Class& term);
base::Item toItem(const Property& term);
base::Item toItem(const Shape& shape);
Class classFrom(const std::string& name, const std::string& definition);
Property propertyFrom(const std::string& name, const std::string& definition);
Shape shapeFrom(const std::string& name, const std::string& definition);

Words wordsFrom(const nlohmann::json& stored);
schema::TableName tableNameFrom(const nlohmann::json& stored);

}  // namespace coa::ontology
