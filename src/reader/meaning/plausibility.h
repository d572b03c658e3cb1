#pragma once

#include "reader/meaning/phrase.h"

// What speaks against one way of joining a noun phrase, the head, to what is said of it.
namespace coa::reader {

// `way` leads from the other's rows to the head's.
bool isRuledOut(const Context& context, const Frame& head, const Frame& other, const Relation& relation,
                const Path& way);
Price priceOf(const Context& context, const Frame& head, const Frame& other, const Relation& relation,
              const Joined& joined);

// "Kim", as against "name Kim" and "nurses".
bool isCalledByName(const Context& context, const Frame& frame);
// A stored value such as "closed".
bool isParticipleValue(const Frame& frame);

}  // namespace coa::reader
