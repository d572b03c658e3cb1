#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ask/inquiry.h"

namespace coa::ask {

// A passage must hold the name, and some word of the context if there is one.
struct Sought {
  std::string name;
  std::string context;
};

struct Mention {
  std::string name;
  Citation passage;
};

// The documents and the graph, as the caller. Each call has its own time limit and leaves a step in the trace. One that
// fails gives nothing and makes the answer partial.
class Sources {
 public:
  explicit Sources(Inquiry& inquiry) : inquiry_(inquiry), database_(inquiry.session.database) {}

  bool hasDocuments();
  // Of the files that the caller may read.
  double countPassages();
  // Best first, related or not.
  std::optional<std::vector<Citation>> search(const std::string& query);
  // For the first name that has any.
  std::optional<std::vector<Mention>> passagesNaming(const std::vector<Sought>& sought, std::size_t most);
  // From the IRIs, the rows that hold the values, and what the passages mention. Nothing, when there are none.
  std::optional<Graph> walkFrom(std::vector<std::string> iris, const std::vector<reader::FoundValue>& values,
                                const std::vector<Citation>& passages);

 private:
  bool attempt(const std::string& step, int milliseconds, const std::function<std::string(const TimeLimit&)>& work);
  std::vector<Citation> runSearch(const std::string& query, const TimeLimit& limit, bool byWords);
  std::vector<std::string> mentionsIn(const Citation& passage, const TimeLimit& limit);
  std::string namespaceLiteral() const;

  Inquiry& inquiry_;
  Database& database_;
};

}  // namespace coa::ask
