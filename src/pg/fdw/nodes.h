#pragma once

#include <ranges>
#include <span>

#include "pg/guard/tree.h"

extern "C" {
#include <nodes/nodeFuncs.h>
}

// For code that the planner calls directly. It holds nothing with a destructor and throws nothing, so the server's
// errors may pass through it.
namespace coa::pg {

inline std::span<ListCell> cellsOf(const List* list) {
  return list != NIL ? std::span(list->elements, list->length) : std::span<ListCell>();
}

template <class Element>
auto each(const List* list) {
  return cellsOf(list) | std::views::transform([](ListCell cell) { return static_cast<Element*>(cell.ptr_value); });
}

inline auto eachInt(const List* list) { return cellsOf(list) | std::views::transform(&ListCell::int_value); }

// Whether `test` holds for the node or one below it.
template <class Test>
bool containsNode(void* tree, Test test) {
  struct Walker {
    static bool visit(Node* node, void* closure) {
      return node != nullptr && (as<Test>(closure)(node) || expression_tree_walker(node, asCallback(visit), closure));
    }
  };
  return Walker::visit(static_cast<Node*>(tree), &test);
}

// A copy in which each node is what `replace` returns for it. Null keeps the node, and goes on to its children.
template <class Replace>
Node* replaceNodes(void* tree, Replace replace) {
  struct Mutator {
    static Node* visit(Node* node, void* closure) {
      void* replacement = node != nullptr ? as<Replace>(closure)(node) : nullptr;
      return replacement != nullptr ? static_cast<Node*>(replacement)
                                    : expression_tree_mutator(node, asCallback(visit), closure);
    }
  };
  return Mutator::visit(static_cast<Node*>(tree), &replace);
}

// Where an equal node is in the list, or -1.
inline int positionIn(const List* list, const void* node) {
  for (int i = 0; i < list_length(list); ++i) {
    if (equal(list_nth(list, i), node)) {
      return i;
    }
  }
  return -1;
}

inline List* listOf(std::initializer_list<void*> nodes) {
  List* list = NIL;
  for (void* node : nodes) {
    list = lappend(list, node);
  }
  return list;
}

}  // namespace coa::pg
