#include "rewrite/expressions.h"

#include <algorithm>

#include "base/cancellation.h"
#include "base/overloaded.h"
#include "rewrite/functions.h"
#include "rewrite/matching.h"
#include "rewrite/patterns.h"
#include "rewrite/unify.h"
#include "rewrite/values.h"
#include "rewrite/vocabulary.h"

namespace coa::rewrite {
namespace {

using sparql::Function;

std::optional<Form> applyFunction(const sparql::Call& call, Arguments arguments, Context& context) {
  const Function function = call.function;
  const auto among = [function](Function first, Function last) { return function >= first && function <= last; };
  if (function == Function::Custom) {
    return isCast(call.iri) ? applyCast(call.iri, arguments[0], context)
                            : applyExtension(call.iri, arguments, context.constants);
  }
  if (among(Function::Add, Function::UnaryMinus) || among(Function::Abs, Function::Rand)) {
    return applyNumeric(function, arguments, context);
  }
  if (among(Function::SameTerm, Function::StrUuid)) {
    return applyTermFunction(function, arguments, context);
  }
  if (among(Function::StrStarts, Function::StrAfter) || among(Function::LangMatches, Function::Replace)) {
    return applySearch(function, arguments, context);
  }
  return among(Function::Now, Function::Tz) ? applyTime(function, arguments, context)
                                            : applyString(function, arguments, context);
}

bool labelsBlankNode(const sparql::Call& call) { return call.function == Function::BNode && !call.arguments.empty(); }

std::string describeType(const Form& form, const Context& context) {
  if (form.kind != rdf::TermKind::Literal) {
    return form.kind == rdf::TermKind::Iri ? "an IRI" : "a blank node";
  }
  return abbreviate(form.datatype, context);
}

class Evaluator {
 public:
  Evaluator(const Terms& terms, const Scope& scope, Context& context)
      : terms_(terms), scope_(scope), context_(context), constants_(context.constants) {}

  Term evaluate(const sparql::Expression& expression) {
    base::checkpoint();
    return std::visit(
        base::Overloaded{
            [&](sparql::Variable variable) { return lookUp(variable, terms_, scope_, context_); },
            [&](sparql::Constant constant) { return certainTerm(constantForm(constant.slot, constants_)); },
            [&](const sparql::Call& call) { return evaluateCall(call); },
            [&](const sparql::Exists& exists) {
              return booleanTerm(translateExists(*exists.pattern, terms_, scope_, context_));
            },
        },
        expression.node);
  }

  ExprPtr condition(const sparql::Expression& expression) { return effectiveBoolean(evaluate(expression), constants_); }

 private:
  Term evaluateCall(const sparql::Call& call) {
    const std::vector<sparql::Expression>& arguments = call.arguments;
    switch (call.function) {
      case Function::Or:
      case Function::And:
        return booleanTerm(connective(call));
      case Function::Not:
        return booleanTerm(sql::negate(condition(arguments[0])));
      case Function::Bound:
        return booleanTerm(isBound(evaluate(arguments[0])));
      case Function::In:
      case Function::NotIn:
        return booleanTerm(membership(call));
      case Function::If:
        return ifThenElse(condition(arguments[0]), arguments[1], arguments[2]);
      case Function::Coalesce:
        return firstWithValue(arguments);
      default:
        break;
    }
    if (call.function >= Function::Equal && call.function <= Function::GreaterOrEqual) {
      return comparison(call, call.function, evaluate(arguments[0]), evaluate(arguments[1]));
    }
    if (call.function == Function::Custom && (isCast(call.iri) ? 1 : arityOfExtension(call.iri)) != arguments.size()) {
      throw base::notSupported("function " + abbreviate(call.iri, context_))
          .withHint(
              "Check its name and number of arguments. An IRI can name a cast, such as xsd:integer(?x), the XPath "
              "equivalent of a built-in function, or one of Ontop's date functions.");
    }
    std::vector<Term> values;
    values.reserve(arguments.size());
    std::ranges::transform(arguments, std::back_inserter(values), [this](const auto& each) { return evaluate(each); });
    if (call.function == Function::StrDt) {
      values[1] = byConstant(values[1]);
    }
    return apply(call, values);
  }

  Term apply(const sparql::Call& call, const std::vector<Term>& values) {
    const auto ofForms = [&](Arguments forms) { return applyFunction(call, forms, context_); };
    Term result = call.function == Function::Concat ? concatenation(values, constants_)
                  : labelsBlankNode(call)           ? applyToForms({values[0], solutionKey()}, ofForms, constants_)
                                                    : applyToForms(values, ofForms, constants_);
    noteTypes(call, values, !result.forms.empty());
    return result;
  }

  // SPARQL makes a type error unbound, in silence. One that is certain to happen is worth a notice.
  void noteTypes(const sparql::Call& call, const std::vector<Term>& values, bool fit) {
    if (fit) {
      context_.mismatches[&call].clear();
    } else if (std::ranges::none_of(values, [](const Term& value) { return value.forms.empty(); })) {
      std::string types;
      for (const Term& value : values) {
        types += (types.empty() ? "" : " and ") + describeType(value.forms[0], context_);
      }
      const std::string name =
          call.iri.empty() ? std::string(sparql::nameOf(call.function)) : abbreviate(call.iri, context_);
      context_.mismatches.try_emplace(&call, name + " does not apply to " + types);
    }
  }

  ExprPtr connective(const sparql::Call& call) {
    Exprs operands;
    std::ranges::transform(call.arguments, std::back_inserter(operands),
                           [this](const auto& each) { return condition(each); });
    return call.function == Function::Or ? sql::anyOf(operands) : sql::allOf(operands);
  }

  Term comparison(const sparql::Call& call, Function function, const Term& left, const Term& right) {
    bool fit = false;
    const auto compare = [&](Arguments forms) {
      const Form first = adapted(forms[0], forms[1]);
      const Form second = adapted(forms[1], forms[0]);
      std::optional<Form> result = applyComparison(function, first, second, context_);
      const bool alike = (first.kind == second.kind && first.space() == second.space()) ||
                         (first.isNumber() && second.isNumber()) || (first.isMoment() && second.isMoment());
      fit = fit || (result && alike);
      return result;
    };
    Term result = applyToForms({left, right}, compare, constants_);
    noteTypes(call, {left, right}, fit);
    return result;
  }

  ExprPtr membership(const sparql::Call& call) {
    const Term tested = evaluate(call.arguments[0]);
    Exprs tests;
    for (std::size_t i = 1; i < call.arguments.size(); ++i) {
      tests.push_back(
          effectiveBoolean(comparison(call, Function::Equal, tested, evaluate(call.arguments[i])), constants_));
    }
    return call.function == Function::In ? sql::anyOf(tests) : sql::negate(sql::anyOf(tests));
  }

  // A constant number or boolean by its value, so that 0.0 beside a column is not read from text row by row.
  Term alternative(const sparql::Expression& expression) {
    Term term = evaluate(expression);
    return term.certain && term.forms[0].isConstant() ? computedTerm(canonical(term.forms[0], constants_)) : term;
  }

  Term ifThenElse(const ExprPtr& test, const sparql::Expression& whenTrue, const sparql::Expression& whenFalse) {
    const Term first = alternative(whenTrue);
    const Term second = alternative(whenFalse);
    if (test->kind == sql::ExprKind::Literal) {
      return sql::isTrue(test) ? first : second;
    }
    // One CASE, so that the test runs once.
    Unified unified = unify({first, second}, constants_);
    Exprs row;
    std::ranges::transform(
        unified.rows[0], unified.rows[1], std::back_inserter(row),
        [&](const ExprPtr& ifTrue, const ExprPtr& ifFalse) { return sql::ifThenElse(test, ifTrue, ifFalse); });
    return {withValues(std::move(unified.forms), row), false};
  }

  Term firstWithValue(const std::vector<sparql::Expression>& arguments) {
    Term result;
    for (const sparql::Expression& argument : arguments) {
      result = firstBound(result, alternative(argument), constants_);
    }
    return result;
  }

  // A form for each constant that the term is known to be one of.
  Term byConstant(const Term& term) {
    Term result{{}, term.certain};
    for (const Form& form : term.forms) {
      if (form.slots.size() <= 1) {
        result.forms.push_back(form);
        continue;
      }
      for (const int slot : form.slots) {
        const Form constant = constantForm(slot, constants_);
        result.forms.push_back(guarded(constant, matches(form, constant, constants_), constants_));
      }
    }
    return result;
  }

  // What tells this solution from all others.
  Term solutionKey() const {
    const auto found = terms_.find(kSolutionKey);
    return found != terms_.end() ? found->second : newSolutionKey();
  }

  const Terms& terms_;
  const Scope& scope_;
  Context& context_;
  Constants& constants_;
};

}  // namespace

Term applyToForms(const std::vector<Term>& terms, const FormFunction& apply, Constants& constants) {
  std::size_t combinations = 1;
  for (const Term& term : terms) {
    combinations *= term.forms.size();
  }
  std::vector<Form> results;
  for (std::size_t combination = 0; combination < combinations; ++combination) {
    base::checkpoint();
    std::vector<Form> forms;
    Exprs conditions;
    std::size_t rest = combination;
    for (const Term& term : terms) {
      conditions.push_back(applies(forms.emplace_back(term.forms[rest % term.forms.size()]), term));
      rest /= term.forms.size();
    }
    if (const std::optional<Form> result = apply(forms)) {
      for (const Form& form : separateTagged(*result, constants)) {
        results.push_back(guarded(form, sql::allOf(conditions), constants));
      }
    }
  }
  return combine(std::move(results), constants);
}

Term evaluate(const sparql::Expression& expression, const Terms& terms, const Scope& scope, Context& context) {
  return Evaluator(terms, scope, context).evaluate(expression);
}

ExprPtr evaluateCondition(const sparql::Expression& expression, const Terms& terms, const Scope& scope,
                          Context& context) {
  return Evaluator(terms, scope, context).condition(expression);
}

bool needsSolutionKey(const sparql::Expression& expression) {
  base::checkpoint();
  const auto* call = std::get_if<sparql::Call>(&expression.node);
  return call != nullptr && (labelsBlankNode(*call) || std::ranges::any_of(call->arguments, needsSolutionKey));
}

Term lookUp(sparql::Variable variable, const Terms& terms, const Scope& scope, Context& context) {
  const auto in = [variable](const Terms& candidates) {
    const auto found = candidates.find(variable.id);
    return found != candidates.end() ? found->second : Term{};
  };
  if (context.parameters.contains(variable.id)) {
    return in(context.parameters);
  }
  return scope.outer == nullptr ? in(terms) : firstBound(in(terms), in(*scope.outer), context.constants);
}

}  // namespace coa::rewrite
