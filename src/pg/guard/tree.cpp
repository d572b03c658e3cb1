#include "pg/guard/tree.h"

#include "base/cancellation.h"
#include "pg/bridge/errors.h"
#include "pg/guard/relations.h"

extern "C" {
#include <access/sysattr.h>
#include <nodes/nodeFuncs.h>
#include <parser/parse_relation.h>
}

namespace coa::pg {
namespace {

bool collectChild(Node* node, void* list) {
  if (node != nullptr) {
    as<List*>(list) = lappend(as<List*>(list), node);
  }
  return false;
}

template <class Step>
std::vector<Node*> collectedBy(Step step) {
  base::checkpoint();
  List* list = NIL;
  guarded([&] { step(&list); });
  std::vector<Node*> children = elementsOf<Node>(list);
  list_free(list);
  return children;
}

}  // namespace

std::vector<Node*> childrenOf(Node* node) {
  return collectedBy([node](List** list) {
    if (IsA(node, Query)) {
      query_tree_walker(&as<Query>(node), asCallback(collectChild), list,
                        QTW_EXAMINE_RTES_BEFORE | QTW_EXAMINE_SORTGROUP);
    } else if (!IsA(node, RangeTblEntry)) {
      expression_tree_walker(node, asCallback(collectChild), list);
    }
  });
}

std::vector<Node*> rawChildrenOf(Node* node) {
  return collectedBy([node](List** list) { raw_expression_tree_walker(node, asCallback(collectChild), list); });
}

std::vector<AttrNumber> columnsRead([[maybe_unused]] const Query& query, RangeTblEntry& table) {
#if PG_VERSION_NUM >= 160000
  const Bitmapset* selected = guarded([&] { return getRTEPermissionInfo(query.rteperminfos, &table)->selectedCols; });
#else
  const Bitmapset* selected = table.selectedCols;
#endif
  std::set<AttrNumber> numbers;
  for (int member = bms_next_member(selected, -1); member >= 0; member = bms_next_member(selected, member)) {
    numbers.insert(static_cast<AttrNumber>(member + FirstLowInvalidHeapAttributeNumber));
  }
  if (numbers.erase(InvalidAttrNumber) > 0) {
    for (const auto& [number, name] : columnsOfRelation(table.relid)) {
      numbers.insert(number);
    }
  }
  return {numbers.begin(), numbers.end()};
}

}  // namespace coa::pg
