#include "rewrite/nodes.h"

#include <variant>

namespace coa::rewrite {

int variableAt(const sparql::Node& node) {
  const auto* variable = std::get_if<sparql::Variable>(&node);
  return variable != nullptr ? variable->id : -1;
}

std::optional<Term> givenTerm(const sparql::Node& node, const Context& context) {
  if (const auto* constant = std::get_if<sparql::Constant>(&node)) {
    return certainTerm(constantForm(constant->slot, context.constants));
  }
  const auto parameter = context.parameters.find(variableAt(node));
  return parameter != context.parameters.end() ? std::optional(parameter->second) : std::nullopt;
}

Term termAt(const sparql::Node& node, const Terms& terms, const Context& context) {
  const std::optional<Term> given = givenTerm(node, context);
  return given ? *given : terms.at(variableAt(node));
}

const std::string* iriAt(const sparql::Node& node, Context& context) {
  const std::optional<Term> given = givenTerm(node, context);
  return given && given->forms[0].mayBeIri() ? &context.constants.pin(given->forms[0].slot()) : nullptr;
}

}  // namespace coa::rewrite
