#include "sparql/json_results.h"

#include <cstdint>
#include <map>
#include <nlohmann/json.hpp>

#include "base/cancellation.h"
#include "base/error.h"
#include "base/limits.h"
#include "http/client.h"
#include "rdf/iri.h"
#include "sparql/source.h"
#include "text/unicode.h"

namespace coa::sparql {
namespace {

base::Error notResults(std::string detail) {
  return base::Error(http::kBadReply, "the reply is not SPARQL results in JSON").withDetail(std::move(detail));
}

rdf::Term termOfBinding(std::map<std::string, std::string>& fields) {
  if (!fields.contains("value")) {
    throw notResults("A term has no value.");
  }
  const std::string& type = fields["type"];
  std::string& value = fields["value"];
  if (type == "uri" || type == "bnode") {
    return type == "uri" ? rdf::Term::iri(value) : rdf::Term::blank(std::move(value));
  }
  // The second name is from before SPARQL 1.1, and Virtuoso still uses it.
  if (type != "literal" && type != "typed-literal") {
    throw notResults("A term has the unknown type " + quoteExcerpt(type) + ".");
  }
  if (!fields["xml:lang"].empty()) {
    return rdf::Term::tagged(std::move(value), text::toLower(fields["xml:lang"]));
  }
  const std::string& datatype = fields["datatype"];
  if (datatype == rdf::kLangString || !(datatype.empty() || rdf::isAbsoluteIri(datatype))) {
    throw notResults("A literal with no language has the datatype " + quoteExcerpt(datatype) + ".");
  }
  return rdf::Term::literal(std::move(value), datatype.empty() ? rdf::kXsdString : datatype);
}

// Keeps only the terms, so that a reply takes no more memory than its solutions do.
class JsonResultsReader final : public nlohmann::json::json_sax_t {
 public:
  explicit JsonResultsReader(const std::vector<std::string>& variables) : width_(variables.size()) {
    for (const std::string& variable : variables) {
      columns_.try_emplace(variable, columns_.size());
    }
  }

  ResultRows finish() && {
    if (!hasBindings_) {
      throw notResults("It has no list of bindings.");
    }
    return std::move(rows_);
  }

  bool null() override { return scalar(); }
  bool boolean(bool /*value*/) override { return scalar(); }
  bool number_integer(number_integer_t /*value*/) override { return scalar(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return scalar(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return scalar(); }
  bool binary(binary_t& /*value*/) override { return scalar(); }

  bool string(string_t& value) override {
    if (skipped_ > 0 || level_ != Level::Term) {
      return scalar();
    }
    if (value.find('\0') != std::string::npos) {
      throw notResults("A term has a NUL character, which PostgreSQL cannot hold.");
    }
    if (isWanted()) {
      fields_[key_] = std::move(value);
    }
    return true;
  }

  bool key(string_t& name) override {
    key_ = std::move(name);
    return true;
  }

  bool start_object(std::size_t /*size*/) override { return open(false); }
  bool start_array(std::size_t /*size*/) override { return open(true); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool parse_error(std::size_t offset, const std::string& /*token*/, const nlohmann::json::exception& /*e*/) override {
    throw notResults("Its JSON is invalid at byte " + std::to_string(offset) + ".");
  }

 private:
  // The containers around a term, from the outside in.
  enum class Level : std::uint8_t { Outside, Document, Results, Bindings, Solution, Term };

  bool isWanted() const {
    return skipped_ == 0 && (level_ != Level::Document || key_ == "results") &&
           (level_ != Level::Results || key_ == "bindings") && (level_ != Level::Solution || columns_.contains(key_)) &&
           (level_ != Level::Term || key_ == "type" || key_ == "value" || key_ == "datatype" || key_ == "xml:lang");
  }

  base::Error misplaced() const {
    return notResults(key_.empty() ? "It is not a JSON object."
                                   : "A value at " + quoteExcerpt(key_) + " has the wrong JSON type.");
  }

  bool scalar() const {
    base::checkpoint();
    if (isWanted()) {
      throw misplaced();
    }
    return true;
  }

  bool open(bool isArray) {
    base::checkpoint();
    if (!isWanted()) {
      if (++skipped_ > limits::kDocumentNesting) {
        throw notResults("It nests more than " + std::to_string(limits::kDocumentNesting) + " levels deep.");
      }
      return true;
    }
    if (level_ == Level::Term || isArray != (level_ == Level::Results)) {
      throw misplaced();
    }
    step(1);
    hasBindings_ = hasBindings_ || level_ == Level::Bindings;
    if (level_ == Level::Solution) {
      addRow();
    } else if (level_ == Level::Term) {
      column_ = columns_.at(key_);
      fields_.clear();
    }
    return true;
  }

  bool close() {
    if (skipped_ > 0) {
      --skipped_;
      return true;
    }
    if (level_ == Level::Term) {
      rows_.back()[column_] = termOfBinding(fields_);
    }
    step(-1);
    return true;
  }

  void step(int levels) { level_ = static_cast<Level>(static_cast<int>(level_) + levels); }

  void addRow() {
    if (rows_.size() >= limits::kServiceSolutions || (rows_.size() + 1) * width_ > limits::kServiceValues) {
      throw base::Error(sqlstate::kProgramLimitExceeded,
                        "the reply has more than " + std::to_string(rows_.size()) + " solutions");
    }
    rows_.emplace_back(width_);
  }

  std::size_t width_;
  std::map<std::string, std::size_t> columns_;
  ResultRows rows_;
  bool hasBindings_ = false;
  Level level_ = Level::Outside;
  int skipped_ = 0;  // Open containers that are of no interest.
  std::string key_;
  std::size_t column_ = 0;
  std::map<std::string, std::string> fields_;
};

}  // namespace

ResultRows readJsonResults(std::string_view document, const std::vector<std::string>& variables) {
  JsonResultsReader reader(variables);
  nlohmann::json::sax_parse(document, &reader);
  return std::move(reader).finish();
}

}  // namespace coa::sparql
