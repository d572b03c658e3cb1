#pragma once

#include <map>
#include <string>
#include <vector>

#include "reader/catalog/model.h"

namespace coa::reader {

// A link, and in its lowest bit whether it is followed from parent to child.
using Hop = char16_t;
// From one table to another. As a string it compares, hashes and stays off the heap for free.
using Path = std::u16string;

inline Hop upward(int link) { return static_cast<Hop>(2 * link); }
inline Hop downward(int link) { return static_cast<Hop>(2 * link + 1); }
inline Hop opposite(Hop hop) { return static_cast<Hop>(hop ^ 1U); }
inline bool goesDown(Hop hop) { return (hop & 1U) != 0; }
inline const Link& linkOf(const Model& model, Hop hop) { return model.links[hop / 2]; }

bool isToMany(const Model& model, Hop hop);
bool isToMany(const Model& model, const Path& path);
int tableAt(const Model& model, int root, const Path& path);
Path reversed(const Path& path);
Path sharedStart(const Path& left, const Path& right);
// The way between the ends of two paths from one root.
Path between(const Path& from, const Path& to);

// Where a way leads from the end of a path.
Path followed(Path from, const Path& way);

struct Route {
  Path path;
  double cost = 0;
  bool isGuess = false;  // It joins two tables only because they refer to the same third.
};

// The ways between the tables that one question may be about.
class Routes {
 public:
  Routes(const Model& model, std::vector<int> tables);

  const std::vector<int>& tables() const { return tables_; }
  // Cheapest first. From a table to itself, the empty path is not among them.
  const std::vector<Route>& between(int from, int to) const;

 private:
  using ByTable = std::map<int, std::vector<Route>>;
  void explore(int start, const Route& route, std::vector<int>& visited, ByTable& found, std::size_t& budget,
               std::size_t length) const;

  const Model& model_;
  std::vector<int> tables_;
  std::map<int, std::vector<Hop>> hops_;
  mutable std::map<int, ByTable> found_;
};

}  // namespace coa::reader
