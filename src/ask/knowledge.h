#pragma once

#include <optional>
#include <vector>

#include "ask/model/word_index.h"
#include "ask/outline.h"
#include "ask/verified/saved_question.h"
#include "metric/library.h"
#include "ontology/condition.h"
#include "reader/reader.h"

namespace coa::ask {

// What is derived from one version, on first use. It serves every role, for as long as the version is current.
class Knowledge {
 public:
  explicit Knowledge(const base::Version& version) : library_(version), forReader_(library_) {}

  const base::Version& version() const { return library_.version(); }
  metric::Library& library() { return library_; }
  reader::Knowledge& forReader() { return forReader_; }
  const Outline& outline();
  WordIndex& wordIndex();
  const TableColumns& publishedColumns();
  const std::vector<SavedQuestion>& savedQuestions();
  // Null when the table has none.
  const ontology::Condition* filterOf(const schema::TableName& table);

 private:
  metric::Library library_;
  reader::Knowledge forReader_;
  std::optional<Outline> outline_;
  std::optional<WordIndex> wordIndex_;
  std::optional<TableColumns> publishedColumns_;
  std::optional<std::vector<SavedQuestion>> savedQuestions_;
  std::optional<std::map<schema::TableName, ontology::Condition>> filters_;
};

}  // namespace coa::ask
