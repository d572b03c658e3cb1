#pragma once

#include <optional>

#include "rewrite/term.h"

// Moments, durations and parts of the calendar as SQL values.
namespace coa::rewrite {

// The fields as the literal spells them, whatever its zone.
ExprPtr localTimeOf(const Form& form, Constants& constants);
// As written, or null.
ExprPtr zoneOf(const Form& form, Constants& constants);
// A literal with these local fields, in the zone of another.
Form inZoneOf(const Form& model, const ExprPtr& local, Constants& constants);
// A timestamp in UTC, or null for the ends of the calendar.
ExprPtr finiteInstantOf(const Form& form, Constants& constants);

bool isDuration(const Form& form);
// Null where it is ill-typed.
ExprPtr intervalOf(const Form& duration, Constants& constants);

// The xsd:date on which an xsd:gYear or xsd:gYearMonth starts.
std::optional<Form> firstDayOf(const Form& form, Constants& constants);

}  // namespace coa::rewrite
