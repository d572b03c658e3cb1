#include "metric/column_names.h"

#include <algorithm>
#include <set>

#include "metric/functions.h"
#include "text/clip.h"
#include "text/names.h"

namespace coa::metric {
namespace {

using sqltext::Node;
using sqltext::NodeKind;

constexpr std::size_t kLongestColumnName = 63;

std::string clipped(const std::string& name, std::size_t bytes) { return std::string(text::firstBytes(name, bytes)); }

const Node* firstName(const Node& node) {
  if (readsOtherRows(node)) {
    return nullptr;
  }
  const Node* found = node.kind == NodeKind::Name ? &node : nullptr;
  for (const Node& argument : node.arguments) {
    found = found != nullptr ? found : firstName(argument);
  }
  return found;
}

}  // namespace

NameChoices namesOfDimension(const Term& dimension, const ModelTable* home) {
  const Node& node = *dimension.node;
  const Node* name = firstName(node);
  if (name == nullptr) {
    return {{node.kind == NodeKind::Call ? node.text : "dimension"}};
  }
  const std::string grain = node.kind == NodeKind::Grain ? "_" + node.text : "";
  if (home == nullptr || isMetricTime(*name)) {
    return {{name->name.back(), name->name.back() + grain}};
  }
  const Reached reached = dimension.scope->column(*home, *name);
  const std::string qualified = reached.table->name.name + "_" + reached.column + grain;
  return {{reached.column, qualified, name->name.size() > 2 ? text::joinWords(name->name, "_") + grain : qualified}};
}

std::vector<std::string> uniqueNames(const std::vector<NameChoices>& columns) {
  std::vector<std::string> names;
  std::set<std::string> taken;
  for (const NameChoices& column : columns) {
    names.push_back(clipped(column.names[0], kLongestColumnName));
    if (column.isAlias && !taken.insert(names.back()).second) {
      throw base::Error(sqlstate::kDuplicateColumn, "two columns are named \"" + names.back() + "\"");
    }
  }
  for (std::size_t choice = 1; choice <= 2; ++choice) {
    const std::multiset<std::string> wished(names.begin(), names.end());
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (wished.count(names[i]) > 1 && choice < columns[i].names.size()) {
        names[i] = clipped(columns[i].names[choice], kLongestColumnName);
      }
    }
  }
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const std::string wish = names[i];
    for (int number = 2; !columns[i].isAlias && !taken.insert(names[i]).second; ++number) {
      names[i] = clipped(wish, kLongestColumnName - 4) + "_" + std::to_string(number);
    }
  }
  return names;
}

}  // namespace coa::metric
