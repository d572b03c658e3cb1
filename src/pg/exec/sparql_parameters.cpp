#include "pg/exec/sparql_parameters.h"

#include <algorithm>
#include <map>

#include "base/cancellation.h"
#include "pg/bridge/errors.h"
#include "rdf/iri.h"
#include "text/nearest.h"
#include "text/unicode.h"

extern "C" {
#include <utils/builtins.h>
#include <utils/jsonb.h>
}

namespace coa::pg {
namespace {

using Members = std::vector<std::pair<std::string_view, JsonbValue>>;

std::string_view stringOf(const JsonbValue& value) {
  return {value.val.string.val, static_cast<std::size_t>(value.val.string.len)};
}

Members membersOf(JsonbContainer* object) {
  Members members(JsonContainerSize(object));
  guarded([&] {
    JsonbIterator* iterator = JsonbIteratorInit(object);
    JsonbValue key;
    JsonbIteratorNext(&iterator, &key, true);
    for (auto& [name, value] : members) {
      JsonbIteratorNext(&iterator, &key, true);
      name = stringOf(key);
      JsonbIteratorNext(&iterator, &value, true);
    }
  });
  return members;
}

bool isJsonNull(Jsonb* document) {
  JsonbValue scalar;
  return guarded([&] { return JsonbExtractScalar(&document->root, &scalar); }) && scalar.type == jbvNull;
}

base::Error invalidParameter(std::string_view name) {
  return base::Error(sqlstate::kInvalidParameterValue, "parameter \"" + std::string(name) + "\" is not an RDF term")
      .withHint(R"(Give a string, number or boolean, {"type": "uri", "value": ...}, or )"
                R"({"type": "literal", "value": ...} with "datatype" or "xml:lang".)");
}

std::string expandPrefix(std::string_view name) {
  for (const rdf::Prefix& prefix : rdf::kStandardPrefixes) {
    if (name.starts_with(std::string(prefix.name) + ":")) {
      return std::string(prefix.iri) + std::string(name.substr(prefix.name.size() + 1));
    }
  }
  return std::string(name);
}

// As in the SPARQL results format for JSON.
rdf::Term termOfObject(std::string_view name, JsonbContainer* object) {
  std::map<std::string_view, std::string> fields;
  for (const auto& [key, value] : membersOf(object)) {
    if (value.type != jbvString) {
      throw invalidParameter(name);
    }
    fields[key] = stringOf(value);
  }
  const std::size_t extras = fields.count("datatype") + fields.count("xml:lang");
  if (!fields.contains("type") || !fields.contains("value") || extras > 1 || fields.size() != 2 + extras) {
    throw invalidParameter(name);
  }
  if (fields["type"] == "uri" && extras == 0 && rdf::isValidIri(fields["value"])) {
    return rdf::Term::iri(fields["value"]);
  }
  if (fields["type"] == "literal" && !fields["xml:lang"].empty()) {
    return rdf::Term::tagged(fields["value"], text::toLower(fields["xml:lang"]));
  }
  const std::string datatype = extras == 0 ? std::string(rdf::kXsdString) : expandPrefix(fields["datatype"]);
  if (fields["type"] != "literal" || !rdf::isAbsoluteIri(datatype) || datatype == rdf::kLangString) {
    throw invalidParameter(name);
  }
  return rdf::Term::literal(fields["value"], datatype);
}

rdf::Term termOfValue(std::string_view name, const JsonbValue& value) {
  if (value.type == jbvString) {
    return rdf::Term::literal(std::string(stringOf(value)));
  }
  if (value.type == jbvBool) {
    return rdf::Term::literal(value.val.boolean ? "true" : "false", rdf::kXsdBoolean);
  }
  if (value.type == jbvNumeric) {
    const std::string_view digits = guarded([&] { return numeric_normalize(value.val.numeric); });
    return rdf::Term::literal(std::string(digits),
                              digits.find('.') == std::string_view::npos ? rdf::kXsdInteger : rdf::kXsdDecimal);
  }
  if (value.type == jbvBinary && JsonContainerIsObject(value.val.binary.data)) {
    return termOfObject(name, value.val.binary.data);
  }
  throw invalidParameter(name);
}

int variableNamed(std::string_view name, const sparql::Query& query) {
  const std::string_view bare = name.substr(name.starts_with('?') || name.starts_with('$') ? 1 : 0);
  const auto found = std::ranges::find(query.variables, bare, &sparql::VariableInfo::name);
  if (found != query.variables.end() && !found->hidden) {
    return static_cast<int>(found - query.variables.begin());
  }
  std::vector<std::string> known;
  for (const sparql::VariableInfo& variable : query.variables) {
    if (!variable.hidden) {
      known.push_back(variable.name);
    }
  }
  const std::vector<std::string> nearest = text::nearestNames(bare, known, 1);
  throw base::Error(sqlstate::kUndefinedParameter,
                    "parameter \"" + std::string(name) + "\" is not a variable of the query")
      .withHint(nearest.empty() ? "The query has no variables." : "The nearest is ?" + nearest[0] + ".");
}

}  // namespace

std::vector<rewrite::Parameter> addParameters(Datum params, sparql::Query& query) {
  Jsonb* object = guarded([params] { return DatumGetJsonbP(params); });
  if (isJsonNull(object)) {
    return {};
  }
  if (!JB_ROOT_IS_OBJECT(object)) {
    throw base::Error(sqlstate::kInvalidParameterValue, "params must be a JSON object")
        .withHint(R"(Give each variable its value, as in {"country": "Korea"}.)");
  }
  std::vector<rewrite::Parameter> parameters;
  for (const auto& [name, value] : membersOf(&object->root)) {
    base::checkpoint();
    const rewrite::Parameter parameter{variableNamed(name, query), static_cast<int>(query.constants.size()),
                                       value.type == jbvString || value.type == jbvNumeric};
    if (std::ranges::find(parameters, parameter.variable, &rewrite::Parameter::variable) != parameters.end()) {
      throw base::Error(sqlstate::kInvalidParameterValue, "parameter \"" + std::string(name) + "\" is given twice");
    }
    const rdf::Term& term = query.constants.emplace_back(termOfValue(name, value));
    // No query holds a NUL of its own, and none of these can.
    for (const std::string_view part : {name, std::string_view(term.datatype), std::string_view(term.language)}) {
      query.shape.append(1, '\0').append(part);
    }
    query.shape += parameter.untyped ? "\1" : "\2";
    parameters.push_back(parameter);
  }
  return parameters;
}

}  // namespace coa::pg
