#include "metric/homes.h"

#include <algorithm>

#include "base/cancellation.h"
#include "metric/prefer.h"
#include "metric/row_translator.h"
#include "schema/quoting.h"
#include "text/names.h"

namespace coa::metric {
namespace {

using sqltext::Node;
using sqltext::NodeKind;
using Nodes = std::vector<const Node*>;

void addNames(const Node& node, Nodes& names) {
  base::checkpoint();
  if (node.kind == NodeKind::Name && !isMetricTime(node)) {
    names.push_back(&node);
  } else if (!readsOtherRows(node)) {
    std::ranges::for_each(node.arguments, [&](const Node& argument) { addNames(argument, names); });
  }
}

void addCalls(const Node& node, bool ofPer, Nodes& calls) {
  base::checkpoint();
  if (ofPer ? node.kind == NodeKind::Call && node.text == "per" : isAggregateCall(node)) {
    calls.push_back(&node);
  } else {
    std::ranges::for_each(node.arguments, [&](const Node& argument) { addCalls(argument, ofPer, calls); });
  }
}

void addTables(const Tables& found, Tables& tables) {
  std::ranges::copy_if(found, std::back_inserter(tables),
                       [&](const ModelTable* table) { return std::ranges::count(tables, table) == 0; });
}

// Those that its names start from, and from which they lie nearest.
Tables tablesOfRows(const Node& expression, const Scope& scope) {
  Nodes names;
  addNames(expression, names);
  Tables tables;
  for (const Node* name : names) {
    addTables(scope.homesOf(*name), tables);
  }
  Nodes calls;
  addCalls(expression, true, calls);
  for (const Node* call : names.empty() ? calls : Nodes()) {
    if (const Node& of = call->arguments.empty() ? *call : call->arguments.back(); of.kind == NodeKind::Name) {
      const Tables named = scope.model().tablesNamed(of.name.back());
      addTables(named.empty() ? scope.homesOf(of) : scope.homesOf(Qualifiers(of.name).last(1)), tables);
    }
  }
  Reach nearest = Reach::None;
  for (const ModelTable* table : tables) {
    nearest = std::min(nearest, reachOf(*table, expression, scope));
  }
  if (nearest == Reach::None) {
    tables.resize(std::min<std::size_t>(tables.size(), 1));  // Reading the names from there says what is wrong.
  }
  std::erase_if(tables, [&](const ModelTable* table) { return reachOf(*table, expression, scope) != nearest; });
  return tables;
}

Tables tablesOfCall(const Node& call, const Scope& scope) {
  const Node& bare = call.kind == NodeKind::Filtered ? call.arguments[0] : call;
  const Tables counted = scope.counted(bare);
  return counted.empty() ? tablesOfRows(bare, scope) : counted;
}

}  // namespace

Reach reachOf(const ModelTable& from, const Node& expression, const Scope& scope) {
  Nodes names;
  addNames(expression, names);
  Reach reach = Reach::Own;
  for (const Node* name : names) {
    try {
      for (const Step& step : scope.column(from, *name).path) {
        reach = std::max(reach, step.reachesOne() ? Reach::Parents : Reach::Children);
      }
    } catch (const base::Error&) {
      return Reach::None;
    }
  }
  return reach;
}

const ModelTable& homeOf(const Node& call, const Nodes& around, const Node* time, const Scope& scope) {
  Tables tables = tablesOfCall(call, scope);
  const bool namesNoTable = tables.empty();
  const auto narrow = [&tables](const Tables& hinted) {
    tables = tables.empty() ? hinted : tables;
    prefer(tables, [&](const ModelTable* table) { return std::ranges::count(hinted, table) > 0; });
  };
  if (tables.size() == 1) {
    return *tables[0];
  }
  const Node* condition = call.kind == NodeKind::Filtered ? &call.arguments[1] : nullptr;
  Nodes siblings;
  addCalls(*around[0], false, siblings);
  Tables ofSiblings;
  for (const Node* sibling : siblings) {
    const Tables found = tablesOfCall(*sibling, scope);
    if (found.size() == 1 && (condition == nullptr || reachOf(*found[0], *condition, scope) <= Reach::Parents)) {
      addTables(found, ofSiblings);
    }
  }
  narrow(ofSiblings);
  Nodes hints(around.begin() + 1, around.end());
  for (const Node* sibling : siblings) {
    if (sibling->kind == NodeKind::Filtered) {
      hints.insert(sibling == &call ? hints.begin() : hints.end(), &sibling->arguments[1]);
    }
  }
  for (const Node* hint : hints) {
    if (tables.size() != 1) {
      narrow(tablesOfRows(*hint, scope));
    }
  }
  // The rows that are counted have one time each, so they are not those of a parent that only a condition names.
  if (namesNoTable && time != nullptr && tables.size() == 1 && reachOf(*tables[0], *time, scope) == Reach::Children) {
    tables = tablesOfRows(*time, scope);
  }
  narrow(scope.pinned());
  if (tables.empty() && scope.model().tables().size() == 1) {
    tables = {&scope.model().tables().begin()->second};
  }
  if (tables.empty()) {
    throw base::Error(sqlstate::kInvalidObjectDefinition, "cannot tell which table's rows to aggregate")
        .withHint("Name the table, as in count(table.*).");
  }
  if (tables.size() > 1) {
    std::vector<std::string> names;
    std::ranges::transform(tables, std::back_inserter(names),
                           [](const ModelTable* table) { return schema::quoteTable(table->name); });
    throw base::Error(sqlstate::kAmbiguousColumn, "an aggregate could be over " + text::joinWords(names, " or "))
        .withHint("Write its columns as table.column, with the schema in front where tables share a name.");
  }
  return *tables[0];
}

}  // namespace coa::metric
