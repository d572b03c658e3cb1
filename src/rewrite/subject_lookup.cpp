#include "rewrite/subject_lookup.h"

#include <algorithm>
#include <set>

#include "mapping/subject_mentions.h"

namespace coa::rewrite {
namespace {

// Past this many, one look-up of all the rules is quicker.
constexpr std::size_t kMostFolders = 32;

// The deepest folder of a constant that a template has. The plan then serves all constants in it.
std::string_view folderOfConstant(int slot, Context& context) {
  std::vector<std::string_view> folders = mapping::foldersOf(context.constants.peek(slot));
  std::ranges::reverse(folders);
  const auto known =
      std::ranges::find_if(folders, [&](std::string_view each) { return context.rules.hasSubjectsIn(each); });
  const std::string_view folder = known != folders.end() ? *known : folders.front();
  context.constants.startsWith(slot, folder);
  return folder;
}

}  // namespace

std::optional<mapping::Rules> rulesAbout(const std::vector<Outline>& subjects, const std::string& predicate,
                                         Context& context) {
  std::set<std::string_view> folders;
  for (const Outline& subject : subjects) {
    if (subject.kind == rdf::TermKind::Literal) {
      continue;
    }
    if (subject.kind != rdf::TermKind::Iri || (!subject.pattern && subject.slots.empty()) ||
        subject.slots.size() > kMostFolders) {
      return std::nullopt;
    }
    if (subject.pattern) {
      folders.insert(mapping::foldersOf(subject.pattern->fragments[0]).back());
    }
    std::ranges::for_each(subject.slots, [&](int slot) { folders.insert(folderOfConstant(slot, context)); });
  }
  if (folders.size() > kMostFolders) {
    return std::nullopt;
  }
  mapping::Rules rules = context.rules.withPredicateAbout(predicate, folders);
  // With none, the whole list lets the query be told that the two never fit.
  return rules.empty() ? std::nullopt : std::optional(std::move(rules));
}

}  // namespace coa::rewrite
