#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "reader/meaning/frame.h"

namespace coa::reader {

enum class Holds : std::uint8_t { Words, Numbers, Dates };

// What a sample of a text column looks like.
struct TextShape {
  Holds holds = Holds::Words;
  std::string yes;  // Of flags.
};

// What the meaning of a phrase may depend on, beside its words.
struct Context {
  const Model& model;
  const Routes& routes;
  std::chrono::sys_days today;
  std::function<const TextShape&(int column)> shapeOf;
  std::set<int> mentioned;  // The tables that the question names, or that alone have something that it names.
  FramePtr earlier;         // What the question before meant.

  const Column& columnOf(const Term& term) const { return model.columns[term.id]; }
};

// A column that a word implies, and whether more of the word is more (1) or less (-1) of the column.
struct Implied {
  int column = 0;
  int sign = 1;
  double cost = 0;
};

std::optional<Implied> fitOf(const Model& model, int column, std::string_view notion);
// An age grows as its date of birth falls.
std::optional<Implied> fitOf(const Model& model, const Term& column, std::string_view notion);
std::vector<Implied> impliedBy(const Context& context, std::string_view notion);

// Whether the term is a number. A text column that holds numbers is marked to be read as one.
bool makeNumeric(const Context& context, Term& term);
bool isTime(const Context& context, const Term& term);
// A time that has days, whatever its type.
bool isDate(const Context& context, const Term& term);
// Whether it is added up when the question asks for it by something that has many of them.
bool isAdditive(const Context& context, const Term& term);
// Whether the term is a category, such as a country, that another table has a column of its own for.
bool hasNamesakeIn(const Context& context, const Term& term, int table);
bool namesRow(const Context& context, const Term& term);

}  // namespace coa::reader
