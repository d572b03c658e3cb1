#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "mapping/rules.h"
#include "relational/explanation.h"
#include "relational/relation.h"
#include "rewrite/allowance.h"
#include "rewrite/constants.h"
#include "rewrite/endpoints.h"
#include "sparql/algebra.h"

// SPARQL to a relational tree. README.md explains how.
namespace coa::rewrite {

// A variable given a value from outside. The value is one of the query's constants.
struct Parameter {
  int variable = 0;
  int slot = 0;
  bool untyped = false;
};

enum class ResultForm : std::uint8_t {
  Natural,  // A column per variable, in the type of its source.
  Typed,    // A column per variable, in a given type.
  Terms,    // Two text columns per variable: the text, and "<" for an IRI, "_", "@" and a language, or a datatype.
  Json,     // Numbers, booleans and text. A variable may have several columns; the first not null counts.
};

struct ResultType {
  schema::Type base;
  std::optional<schema::Type> declared;  // A domain over the base, or the base with a precision.
};

struct Request {
  const sparql::Query& query;
  std::string_view text;
  std::vector<Parameter> parameters;
  ResultForm form = ResultForm::Natural;
  std::vector<ResultType> types;  // For Typed.
  bool rewrites = true;
  bool explain = false;
  const Endpoints* endpoints = nullptr;  // Without them, SERVICE is refused.
  bool reasoning = true;
  const Allowance* allowance = nullptr;
};

struct ResultVariable {
  std::string name;
  std::size_t columns = 1;
};

struct Compiled {
  relational::RelationPtr tree;
  std::vector<ResultVariable> variables;  // "boolean" for an ASK; subject, predicate and object for a graph.
  Specialization specialization;
  std::vector<base::Error> notices;
  std::vector<relational::Remark> explanation;
};

Compiled compile(const Request& request, mapping::RuleIndex& rules, schema::Catalog& catalog);

}  // namespace coa::rewrite
