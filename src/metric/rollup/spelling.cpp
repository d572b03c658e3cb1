#include "metric/rollup/spelling.h"

#include <algorithm>
#include <type_traits>
#include <variant>

#include "relational/printer.h"
#include "schema/quoting.h"

namespace coa::metric::rollup {

Speller::Speller(const relational::Select& block) {
  for (const relational::RelationPtr& input : block.from) {
    inputs_.push_back(claim(spellInput(input), *input));
  }
  for (const relational::LeftJoin& join : block.leftJoins) {
    nameColumns(*join.input, "");
    leftJoins_.push_back(claim(spellInput(join.input) + " ON " + spell(relational::allOf(join.on)), *join.input));
  }
}

std::string Speller::spell(const relational::ExprPtr& expr) const {
  relational::Select select{.outputs = {{.name = "x", .value = relational::substitute(expr, names_)}}};
  return relational::printSql(relational::makeRelation(std::move(select)));
}

Spellings Speller::spellAll(const relational::Exprs& exprs) const {
  Spellings all;
  for (const relational::ExprPtr& expr : exprs) {
    all.insert(spell(expr));
  }
  return all;
}

std::string Speller::spellInput(const relational::RelationPtr& input) const {
  if (const auto* scan = input->as<relational::Scan>(); scan != nullptr && scan->table->sql.empty()) {
    return schema::quoteTable(scan->table->name);
  }
  relational::Select select{.from = {input}};
  if (const auto* block = input->as<relational::Select>()) {
    select = *block;
    std::ranges::for_each(select.outputs, [](relational::Output& output) { output.name = "x"; });  // A query's aliases.
  }
  return spell(relational::exists(relational::makeRelation(std::move(select))));
}

// A block may read one thing twice.
std::string Speller::claim(const std::string& spelling, const relational::Relation& input) {
  std::string name = "{" + spelling + "}" + std::to_string(claimed_.count(spelling));
  claimed_.insert(spelling);
  nameColumns(input, name);
  return name;
}

void Speller::nameColumns(const relational::Relation& input, const std::string& qualifier) {
  const auto name = [&](relational::ColumnId id, const std::string& column, const schema::Type& type) {
    names_[id] = relational::function(qualifier + "." + column + "::" + type.sqlName(), {}, type,
                                      {.nulls = relational::Nulls::Unknown});
  };
  const auto nameByPlace = [&](const auto& columns) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      name(columns[i].id, std::to_string(i), columns[i].expr()->type);
    }
  };
  std::visit(
      [&]<class Node>(const Node& node) {
        if constexpr (std::is_same_v<Node, relational::Scan>) {
          for (relational::ColumnId id = node.firstColumn; const schema::Column& column : node.table->columns) {
            name(id++, schema::quoteIdentifier(column.name), column.type);
          }
          name(node.rowNumberId(), "0", schema::TypeKind::BigInt);
        } else if constexpr (std::is_same_v<Node, relational::Select>) {
          nameByPlace(node.outputs);
        } else {
          nameByPlace(node.fields);
        }
      },
      input.node);
}

}  // namespace coa::metric::rollup
