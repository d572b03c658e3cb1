// The answers of CONSTRUCT and DESCRIBE: N-Triples and Turtle.

#include <algorithm>
#include <map>
#include <set>

#include "base/cancellation.h"
#include "rdf/ntriples.h"
#include "sparql/result_formats.h"
#include "text/ascii.h"

namespace coa::sparql {
namespace {

class NTriplesGraph final : public ResultWriter {
 public:
  void add(const Row& row) override {
    rdf::appendStatement(out_, row.at(0).value(), row.at(1).value(), row.at(2).value());
    out_ += '\n';
    checkSize(out_.size());
  }

  std::string finish() override { return std::move(out_); }

 private:
  std::string out_;
};

// Rows come in any order, so they are kept until each subject's can be written together.
class TurtleGraph final : public ResultWriter {
 public:
  explicit TurtleGraph(std::string_view vocabularyIri) : prefixes_{{"", std::string(vocabularyIri)}} {
    for (const rdf::Prefix& prefix : rdf::kStandardPrefixes) {
      prefixes_.emplace(prefix.name, prefix.iri);
    }
  }

  void add(const Row& row) override {
    const rdf::Term& predicate = row.at(1).value();
    Statement statement{spell(row.at(0).value()), predicate.text == rdf::kType ? "" : spell(predicate),
                        spell(row.at(2).value())};
    bytes_ += sizeof(Statement) + statement.subject.size() + statement.predicate.size() + statement.object.size();
    checkSize(bytes_);
    statements_.insert(std::move(statement));
  }

  std::string finish() override {
    std::string out;
    for (const std::string& name : usedPrefixes_) {
      out += "@prefix " + name + ": <" + prefixes_.at(name) + "> .\n";
    }
    const Statement* previous = nullptr;
    for (const Statement& statement : statements_) {
      base::checkpoint();
      const std::string verb = statement.predicate.empty() ? "a" : statement.predicate;
      if (previous == nullptr || previous->subject != statement.subject) {
        out += previous != nullptr ? " .\n\n" : out.empty() ? "" : "\n";
        out += statement.subject + " " + verb + " ";
      } else {
        out += previous->predicate == statement.predicate ? ", " : " ;\n    " + verb + " ";
      }
      out += statement.object;
      previous = &statement;
    }
    out += statements_.empty() ? "" : " .\n";
    return out;
  }

 private:
  struct Statement {
    std::string subject;
    std::string predicate;  // Empty for rdf:type, which thus comes first.
    std::string object;

    auto operator<=>(const Statement&) const = default;
  };

  static bool isPlainName(std::string_view name) {
    return std::ranges::all_of(name, [](char c) { return text::isAsciiLetterOrDigit(c) || c == '_'; });
  }

  std::optional<std::string> prefixedName(std::string_view iri) {
    for (const auto& [name, space] : prefixes_) {
      if (!space.empty() && iri.starts_with(space) && isPlainName(iri.substr(space.size()))) {
        usedPrefixes_.insert(name);
        return name + ":" + std::string(iri.substr(space.size()));
      }
    }
    return std::nullopt;
  }

  std::string spell(const rdf::Term& term) {
    if (rdf::hasBareForm(term)) {
      return term.text;
    }
    const bool isIri = term.kind == rdf::TermKind::Iri;
    const bool isTyped = !term.datatype.empty() && term.language.empty() && term.datatype != rdf::kXsdString;
    const std::optional<std::string> name =
        isIri || isTyped ? prefixedName(isIri ? term.text : term.datatype) : std::nullopt;
    std::string out;
    if (!name) {
      rdf::appendTerm(out, term);
    } else if (isTyped) {
      rdf::appendQuoted(out, term.text);
      out += "^^";
    }
    return out + name.value_or("");
  }

  std::map<std::string, std::string> prefixes_;
  std::set<std::string> usedPrefixes_;
  std::set<Statement> statements_;
  std::size_t bytes_ = 0;
};

}  // namespace

std::unique_ptr<ResultWriter> graphWriter(rdf::Format format, std::string_view vocabularyIri) {
  if (format == rdf::Format::Turtle) {
    return std::make_unique<TurtleGraph>(vocabularyIri);
  }
  return format == rdf::Format::RdfXml ? rdfXmlWriter() : std::make_unique<NTriplesGraph>();
}

}  // namespace coa::sparql
