#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sparql/algebra.h"

namespace coa::sparql {

// Writes the answer to a query as one document of a standard format.
class ResultWriter {
 public:
  // A SELECT's projection, an ASK's one xsd:boolean, or the subject, predicate and object of the other forms.
  using Row = std::vector<std::optional<rdf::Term>>;

  // Throws unless the format suits the query's form. Turtle uses the vocabulary as its empty prefix.
  static std::unique_ptr<ResultWriter> create(std::string_view format, const Query& query,
                                              std::string_view vocabularyIri);
  virtual ~ResultWriter() = default;

  virtual void add(const Row& row) = 0;
  virtual std::string finish() = 0;

 protected:
  static void checkSize(std::size_t bytes);
};

}  // namespace coa::sparql
