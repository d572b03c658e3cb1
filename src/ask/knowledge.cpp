#include "ask/knowledge.h"

#include "mapping/published_tables.h"

namespace coa::ask {

const Outline& Knowledge::outline() { return outline_ ? *outline_ : outline_.emplace(version()); }

WordIndex& Knowledge::wordIndex() { return wordIndex_ ? *wordIndex_ : wordIndex_.emplace(outline(), version()); }

const TableColumns& Knowledge::publishedColumns() {
  return publishedColumns_ ? *publishedColumns_ : publishedColumns_.emplace(mapping::publishedTables(version()));
}

const std::vector<SavedQuestion>& Knowledge::savedQuestions() {
  return savedQuestions_ ? *savedQuestions_ : savedQuestions_.emplace(savedQuestionsOf(version()));
}

const ontology::Condition* Knowledge::filterOf(const schema::TableName& table) {
  if (!filters_) {
    filters_ = ontology::tableFilters(version());
  }
  const auto found = filters_->find(table);
  return found == filters_->end() ? nullptr : &found->second;
}

}  // namespace coa::ask
