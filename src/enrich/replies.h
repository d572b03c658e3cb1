#pragma once

#include <string>
#include <vector>

#include "base/error.h"
#include "llm/json.h"

// What the passes share in asking about a table and in reading the reply.
namespace coa::enrich {

// The table as a model sees it, once for each batch of its columns. The first of several also names the other columns.
std::vector<llm::Json> batchesOf(const llm::Json& table, std::size_t columnsPerRequest);

// An object with a member of this schema for each column of the batch.
llm::Json columnsSchema(const llm::Json& batch, const llm::Json& eachColumn);
llm::Json phrasesSchema();

// The string member of a reply, on one line and cut to the length.
std::string textIn(const llm::Json& object, const std::string& name, std::size_t longest);
// The list member of a reply, without blanks, repeats, and the names of the batch's table and columns, which as
// synonyms would make questions ambiguous.
std::vector<std::string> phrasesIn(const llm::Json& object, const std::string& name, const llm::Json& batch);
// Empty if it only repeats the name of the subject, a table or column.
std::string descriptionIn(const llm::Json& object, const llm::Json& subject);

// Unless the value is empty. The column is empty for the table itself.
void suggest(llm::Json& suggestions, const std::string& column, const char* kind, const std::string& name,
             llm::Json value);
llm::Json failureOf(const base::Error& error);

}  // namespace coa::enrich
