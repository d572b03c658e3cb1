#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "base/version.h"
#include "metric/definition.h"
#include "ontology/terms.h"
#include "reader/catalog/lore.h"

// A version as the reader sees it: tables, columns and links by number, with what their names tell about them.
namespace coa::reader {

inline constexpr double kNever = std::numeric_limits<double>::infinity();

enum class ValueKind : std::uint8_t { Text, Number, Time, Boolean, Other };

struct Column {
  int table = 0;
  std::string name;
  std::string label;
  ontology::Words said;
  Words words;  // Of its name, cut up and with abbreviations written out.
  ValueKind kind = ValueKind::Text;
  bool isWhole = false;
  bool isReference = false;
  bool isIdentifier = false;  // Names a row, here or elsewhere, and measures nothing.
  bool isName = false;        // Of its own table's rows.
  bool isFlag = false;
  bool isYear = false;
  bool isBirth = false;
  bool isComputed = false;   // A dimension that only the metric compiler can spell out. Its table does not list it.
  double scale = 1;          // 1000 where it is in thousands.
  bool isTime = false;       // By its type or its name.
  bool isOwnTime = false;    // The time of the row as a whole, whatever verb is used for it.
  double timeCost = kNever;  // Of taking it for a period that names no column.
  std::optional<UnitOfMeasure> unit;

  bool isMeasure() const { return kind == ValueKind::Number && !isIdentifier && !isYear && !isFlag; }
};

struct Table {
  schema::TableName name;
  std::string classIri;
  std::string rowPrefix;  // Of its rows' IRIs. Empty when they have none.
  std::string label;
  ontology::Words said;
  Words words;
  std::vector<int> columns;
  std::vector<int> key;
  std::vector<int> shown;    // What people call a row by.
  std::vector<int> parents;  // Links.
  std::vector<int> children;
  std::optional<ontology::Condition> filter;
  int rowCountMetric = -1;
  bool isJunction = false;
  bool isLookup = false;  // It only spells out a code of one other table.
  bool isAside = false;   // It has no key and no links where others do, as a report or a staging table.
};

struct Link {
  int child = 0;
  int parent = 0;
  std::vector<int> from;
  std::vector<int> to;
  std::string label;
  Words role;  // The words that say more than which table it leads to.
  bool isOneToOne = false;
  bool isToOne = true;
  bool isObject = false;  // Of a table that links one table's rows to each other, the end that it is named after.
};

struct DefinedClass {
  int table = 0;
  ontology::Class term;
};

struct Metric {
  metric::Definition definition;
  int table = 0;
  int timeColumn = -1;
};

struct Model {
  std::vector<Table> tables;
  std::vector<Column> columns;
  std::vector<Link> links;
  std::vector<DefinedClass> classes;
  std::vector<Metric> metrics;
};

Model modelOf(const base::Version& version);

// What its rows are: "payment" for "payments" and for "payment history".
std::string nounOf(const Table& table);
// As "table.column".
std::string targetOf(const Model& model, int column);
// Those of the table's columns that still exist and that the caller may read.
std::vector<int> readableColumns(const Model& model, schema::Catalog& catalog, int table);

}  // namespace coa::reader
