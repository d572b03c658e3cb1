#pragma once

#include "reader/meaning/context.h"

// Which tables record events, and which numbers are meant as totals when no word says so.
namespace coa::reader {

// As "sales" and "labor_hours" are, so that a plural in the question asks for no list.
bool isNamedInPlural(const Column& column);

// Whether the column is named as a number of things is: "passengers", "num_of_staff".
bool countsThings(const Context& context, const Term& term);

// Whether it is a figure such as revenue, which is always the total of whatever it is said of.
bool isTakings(const Context& context, const Term& term);

// Whether it is a place in a ranking, where the lowest number is the best.
bool isRank(const Context& context, const Term& term);

// Its rows have no name, and are not people.
bool isNameless(const Model& model, int table);

// Its rows have a time and no name.
bool recordsEvents(const Model& model, int table);

// The one time, other than the column `end`, at which a row of the table begins.
std::optional<Term> startOfRow(const Context& context, int table, int end);

// Whether each thing that the head speaks of has many values of the measure.
bool addsUpFor(const Context& context, const Frame& head, const Term& measure);

}  // namespace coa::reader
