#include "sparql/parser.h"

#include "base/cancellation.h"
#include "sparql/grammar.h"

namespace coa::sparql {

Grammar::Grammar(std::string_view text, const ParseContext& context, Query& query)
    : source_(text), lexer_(source_), query_(query), terms_(source_, lexer_, context, query) {}

Grammar::Nesting::Nesting(Grammar& grammar) : depth_(grammar.nesting_) {
  base::checkpoint();
  if (++depth_ > limits::kQueryNesting) {
    throw grammar.source_.error(
        sqlstate::kStatementTooComplex, grammar.lexer_.offset(),
        "SPARQL query nests more than " + std::to_string(limits::kQueryNesting) + " levels deep");
  }
}

base::Error Grammar::chainTooLong() const {
  return source_
      .error(sqlstate::kStatementTooComplex, lexer_.previousEnd(),
             "operators of the SPARQL query stack more than " + std::to_string(limits::kAlgebraDepth) + " deep")
      .withHint("Each OPTIONAL, MINUS, BIND and operator builds on all those before it. Split the query.");
}

Query parse(std::string_view text, const ParseContext& context) {
  Query query;
  Grammar(text, context, query).query();
  return query;
}

}  // namespace coa::sparql
