#pragma once

#include <vector>

#include "pg/bridge/server.h"

extern "C" {
#include <nodes/parsenodes.h>
}

// The server's walkers are C frames, which no exception may cross. These take one step with them, so that the
// recursion itself is C++.
namespace coa::pg {

// Of an analysed tree. A query's children include its range table entries, and what each of those holds.
std::vector<Node*> childrenOf(Node* node);
// Of a tree from the parser.
std::vector<Node*> rawChildrenOf(Node* node);

template <class Element>
std::vector<Element*> elementsOf(const List* list) {
  std::vector<Element*> elements(list_length(list));
  for (std::size_t i = 0; i < elements.size(); ++i) {
    elements[i] = static_cast<Element*>(list_nth(list, static_cast<int>(i)));
  }
  return elements;
}

template <class Specific>
Specific& as(void* node) {
  return *static_cast<Specific*>(node);
}

// A callback as the server's walkers declare it.
template <class Result>
auto asCallback(Result (*function)(Node*, void*)) {
#if PG_VERSION_NUM >= 160000
  return function;
#else
  return reinterpret_cast<Result (*)()>(reinterpret_cast<void (*)()>(function));
#endif
}

// The attribute numbers that a query reads from one of its tables. A whole row counts as each of its columns.
std::vector<AttrNumber> columnsRead(const Query& query, RangeTblEntry& table);

}  // namespace coa::pg
