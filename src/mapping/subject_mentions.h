#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "mapping/r2rml.h"

// Mentions that find a triples map by its subjects, so that a query need not read every map of a property that
// thousands of tables share. They go by folders: the text of an IRI or template up to one of its slashes.
namespace coa::mapping {

// Shortest first, starting with the empty one.
std::vector<std::string_view> foldersOf(std::string_view text);

// Adds to the mentions of a map's terms.
void addSubjectMentions(const TriplesMap& map, std::set<std::string>& mentions);

// Of the maps whose subject template has exactly this as its last fixed folder.
std::string mentionOfFolder(std::string_view folder);
// One of these is on every map of the predicate that may have a subject in the folder.
std::vector<std::string> mentionsAbout(std::string_view folder, const std::string& predicate);

}  // namespace coa::mapping
