#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "rewrite/context.h"

// SPARQL's operators and functions, one family per file. Each takes one form of each argument, and gives nothing where
// that is a type error. The caller tries every combination of forms.
namespace coa::rewrite {

using Arguments = std::span<const Form>;
using FormFunction = std::function<std::optional<Form>(Arguments)>;

// Applies a function to the forms of each term in turn, and puts the results together.
Term applyToForms(const std::vector<Term>& terms, const FormFunction& apply, Constants& constants);

std::optional<Form> applyComparison(sparql::Function function, const Form& left, const Form& right, Context& context);
std::optional<Form> applyNumeric(sparql::Function function, Arguments arguments, Context& context);
std::optional<Form> applyString(sparql::Function function, Arguments arguments, Context& context);
std::optional<Form> applySearch(sparql::Function function, Arguments arguments, Context& context);
std::optional<Form> applyTime(sparql::Function function, Arguments arguments, Context& context);
// XPath's + and - on dates, times and durations.
std::optional<Form> applyTimeArithmetic(sparql::Function function, const Form& left, const Form& right,
                                        Constants& constants);
std::optional<Form> applyTermFunction(sparql::Function function, Arguments arguments, Context& context);

// BNODE(label) gives one node within a solution, so several calls of it must share a value that is the solution's own.
// Where the terms hold none under this id, each call makes one.
inline constexpr int kSolutionKey = -1;
bool needsSolutionKey(const sparql::Expression& expression);
Term newSolutionKey();

// The date functions that Ontop adds to SPARQL. None if the IRI names no such function.
std::optional<std::size_t> arityOfExtension(std::string_view iri);
std::optional<Form> applyExtension(std::string_view iri, Arguments arguments, Constants& constants);

bool isCast(std::string_view iri);
std::optional<Form> applyCast(std::string_view datatype, const Form& argument, Context& context);

inline Form booleanForm(ExprPtr value) { return literalForm(std::move(value), rdf::kXsdBoolean); }
inline Form stringForm(ExprPtr text) { return literalForm(std::move(text), rdf::kXsdString); }
// A string with the language tag of another, if that has one.
Form stringLike(const Form& model, const ExprPtr& text);
// A string that has the tag in the rows where that is not empty. Only separateTagged() can read such a form.
Form maybeTagged(const ExprPtr& text, const ExprPtr& tag);
// The two forms that maybeTagged() stands for, or any other form alone.
std::vector<Form> separateTagged(const Form& form, Constants& constants);
// CONCAT, which takes whole terms so that its size grows with their sum and not their product.
Term concatenation(const std::vector<Term>& terms, Constants& constants);

}  // namespace coa::rewrite
