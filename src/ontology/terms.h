#pragma once

#include <cstdint>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "base/version.h"
#include "ontology/condition.h"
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
  std::vector<std::string> inferredKey;  // Where there is no key: one that samples bear out, and nothing proves.
  std::optional<Condition> condition;    // Makes it those rows of its superclass that pass. It then has no shape.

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

enum class ColumnRole : std::uint8_t { Other, Identifier, Name, Category, Amount, Time, Flag };

std::string_view nameOf(ColumnRole role);
// Other for a name that is none of them.
ColumnRole columnRoleNamed(std::string_view name);

// A business rule on a literal, as a constraint of SHACL Core.
struct ValueRule {
  std::string constraint;  // Such as "lessThanOrEquals" or "minInclusive".
  std::string property;    // The other one of a pair, or else
  std::string number;      // the bound.
  std::string link;        // If set, `property` is of the row that this leads to, and is the first of the pair.

  bool operator==(const ValueRule&) const = default;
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
  bool singleValued = true;  // Of a link, it may rest on an inferred key, so it proves nothing.
  std::string datatype;      // These three describe a literal.
  std::string sqlType;
  std::vector<std::string> allowedValues;
  std::optional<LinkTarget> link;
  ColumnRole role = ColumnRole::Other;  // These three describe a literal too.
  bool personal = false;
  std::vector<ValueRule> rules;

  bool operator==(const PropertyShape&) const = default;
};

struct Shape {
  std::string iri;
  std::string targetClass;
  schema::TableName table;
  std::vector<PropertyShape> properties;

  bool operator==(const Shape&) const = default;
};

// The stored forms, which the catalog's views also read. A class mentions its superclasses and, unless it has a
// condition, its table; a shape mentions its table, class and properties.
base::Item toItem(const Class& term);
base::Item toItem(const Property& term);
base::Item toItem(const Shape& shape);
Class classFrom(const std::string& name, const std::string& definition);
Property propertyFrom(const std::string& name, const std::string& definition);
Shape shapeFrom(const std::string& name, const std::string& definition);

Words wordsFrom(const nlohmann::json& stored);
nlohmann::json storedTableName(const schema::TableName& table);
schema::TableName tableNameFrom(const nlohmann::json& stored);

}  // namespace coa::ontology
