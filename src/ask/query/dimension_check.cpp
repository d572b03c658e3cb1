#include "ask/query/dimension_check.h"

#include <algorithm>

#include "ask/query/stored_values.h"
#include "base/cancellation.h"
#include "text/names.h"
#include "text/unicode.h"

namespace coa::ask {

void checkDimensions(const CheckedQuery& query, const Inquiry& inquiry) {
  for (const reader::Dimension& dimension : inquiry.options.dimensions) {
    const std::set<std::string> name = indexWords(dimension.name);
    const auto isNamed = [&](const ColumnName& column) {
      const Member* member = inquiry.session.knowledge.outline().memberAt(column);
      const std::string otherNames =
          member != nullptr ? member->shape.label + " " + text::joinWords(member->shape.words.synonyms, " ") : "";
      return std::ranges::includes(
          indexWords(column.table.schema + " " + column.table.name + " " + column.column + " " + otherNames), name);
    };
    for (const std::string& value : dimension.values) {
      base::checkpoint();
      if (std::ranges::none_of(query.constants, [&](const QueryConstant& constant) {
            std::vector<std::string> spellings = meaningsOf(constant, inquiry.session.knowledge.outline());
            spellings.push_back(constant.text);
            return !constant.isExcluded && std::ranges::any_of(constant.columns, isNamed) &&
                   std::ranges::count(spellings, text::foldCase(value), text::foldCase) > 0;
          })) {
        throw BadQuery({sqlstate::kInvalidObjectDefinition,
                        "the query must keep only the rows where " + dimension.name + " is " +
                            (dimension.values.size() > 1 ? "one of " : "") + quotedList(dimension.values)});
      }
    }
  }
}

}  // namespace coa::ask
