#include "sparql/remote_query.h"

#include <algorithm>

#include "base/cancellation.h"
#include "base/limits.h"
#include "rdf/iri.h"
#include "rdf/ntriples.h"
#include "sparql/lexer.h"
#include "sparql/parser.h"
#include "text/ascii.h"

namespace coa::sparql {
namespace {

template <class Visit>
void forEachVariableToken(const Source& source, Visit visit) {
  for (Lexer lexer(source); !lexer.at(TokenKind::End); lexer.advance()) {
    base::checkpoint();
    if (lexer.at(TokenKind::Var)) {
      visit(lexer.token());
    }
  }
}

// These two parts of a term are written with no quoting.
void checkWritable(std::string_view name, const rdf::Term& term) {
  const auto isTagCharacter = [](char c) { return c == '-' || text::isAsciiLetterOrDigit(c); };
  if (!rdf::isValidIri(term.datatype) || !std::ranges::all_of(term.language, isTagCharacter)) {
    throw base::Error(sqlstate::kInvalidParameterValue,
                      "parameter " + quoteExcerpt(name) + " has an invalid datatype or language tag");
  }
}

void checkStillParses(const std::string& text, std::string_view name) {
  try {
    parse(text, {});
  } catch (const base::Error& error) {
    if (error.sqlState() != sqlstate::kSyntaxError) {
      throw;
    }
    throw base::Error(sqlstate::kFeatureNotSupported, "cannot pass parameter " + std::string(name) + " into SERVICE")
        .withDetail("Its value would stand where SPARQL does not allow it.")
        .withHint(
            "Inside SERVICE, use a parameter in triple patterns and expressions, and not in a SELECT list, "
            "GROUP BY, ORDER BY, VALUES or BOUND.");
  }
}

}  // namespace

std::vector<std::string> variablesWrittenIn(const Service& service) {
  std::vector<std::string> names;
  forEachVariableToken(Source(service.text), [&](const Token& token) { names.emplace_back(token.text.substr(1)); });
  return names;
}

std::string remoteQuery(const Query& query, const Service& service, const Substitutions& substitutions) {
  std::string text = query.prologue + "SELECT * WHERE ";
  const Source source(service.text);
  std::size_t copied = 0;
  forEachVariableToken(source, [&](const Token& token) {
    const auto found = substitutions.find(token.text.substr(1));
    if (found == substitutions.end()) {
      return;
    }
    checkWritable(found->first, found->second);
    text.append(source.text().substr(copied, token.offset - copied)) += ' ';
    rdf::appendTerm(text, found->second);
    text += ' ';
    copied = token.offset + token.text.size();
    if (text.size() > limits::kQueryBytes) {
      throw base::Error(sqlstate::kProgramLimitExceeded, "SERVICE passes " + std::to_string(limits::kQueryBytes) +
                                                             " bytes with its parameters in place");
    }
  });
  text += source.text().substr(copied);
  if (!substitutions.empty()) {
    std::string names;
    for (const auto& [name, term] : substitutions) {
      names += (names.empty() ? "" : " or ") + quoteExcerpt(name);
    }
    checkStillParses(text, names);
  }
  return text;
}

}  // namespace coa::sparql
