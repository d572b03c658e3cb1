// What a question touches, for the routes that need no reading of it.

#include <algorithm>

#include "reader/interpreter.h"
#include "reader/reader.h"

namespace coa::reader {

Relevance relevantTo(std::string_view question, Knowledge& knowledge, const Caller& caller) {
  const Request request{.question = std::string(question)};
  const Model& model = knowledge.vocabulary().model();
  Interpreter interpreter(request, knowledge.vocabulary(), caller);
  Interpretation found = interpreter.link(request.question, {});
  std::ranges::stable_sort(found.leaves, {}, [](const Leaf& leaf) { return leaf.price.cost; });
  Relevance relevance{.language = std::string(languageOf(question).code),
                      .values = interpreter.values().found(),
                      .lookUps = interpreter.values().lookUps()};
  const auto add = [&](int table) {
    const schema::TablePtr live = caller.catalog.table(model.tables[table].name);
    if (live && live->readable && !hasWord(relevance.classes, model.tables[table].classIri)) {
      relevance.classes.push_back(model.tables[table].classIri);
    }
    return live && live->readable;
  };
  std::ranges::for_each(found.mentioned, add);
  for (const Leaf& leaf : found.leaves) {
    const Frame* frame = leaf.meaning.frame.get();
    if (frame != nullptr && !frame->outputs[0].isGeneric && add(frame->root) &&
        frame->outputs[0].kind == TermKind::Metric && !hasWord(relevance.metrics, leaf.target)) {
      relevance.metrics.push_back(leaf.target);
    }
  }
  const std::shared_ptr<const Routes> routes = knowledge.vocabulary().routesAmong(found.tables);
  for (const int from : found.mentioned) {
    for (const int to : found.mentioned) {
      const std::vector<Route>& ways = routes->between(from, to);
      for (const Hop hop : from < to && !ways.empty() ? ways[0].path : Path()) {
        add(linkOf(model, hop).child);
        add(linkOf(model, hop).parent);
      }
    }
  }
  return relevance;
}

}  // namespace coa::reader
