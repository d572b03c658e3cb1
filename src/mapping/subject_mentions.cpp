#include "mapping/subject_mentions.h"

#include "mapping/template.h"

namespace coa::mapping {
namespace {

std::string mentionBelowFolder(std::string_view folder) { return "below " + std::string(folder); }
std::string mentionOfAnySubject(const std::string& term) { return "anywhere " + term; }

}  // namespace

std::vector<std::string_view> foldersOf(std::string_view text) {
  // Deeper ones tell few maps apart, and an index entry has a limit.
  constexpr std::size_t kLongestFolder = 1000;
  std::vector<std::string_view> folders{""};
  for (std::size_t slash = text.find('/'); slash < kLongestFolder; slash = text.find('/', slash + 1)) {
    folders.push_back(text.substr(0, slash + 1));
  }
  return folders;
}

void addSubjectMentions(const TriplesMap& map, std::set<std::string>& mentions) {
  if (!map.subjectReference && map.subject.kind != rdf::TermKind::Iri) {
    return;
  }
  if (map.subjectReference || map.subject.source != TermMap::Source::Template) {
    for (const std::string& term : std::set(mentions)) {
      mentions.insert(mentionOfAnySubject(term));
    }
    return;
  }
  const Template subject = Template::parse(map.subject.value);
  const std::vector<std::string_view> folders = foldersOf(subject.fragments[0]);
  for (const std::string_view folder : folders) {
    mentions.insert(folder == folders.back() ? mentionOfFolder(folder) : mentionBelowFolder(folder));
  }
}

std::string mentionOfFolder(std::string_view folder) { return "in " + std::string(folder); }

std::vector<std::string> mentionsAbout(std::string_view folder, const std::string& predicate) {
  std::vector<std::string> mentions{mentionOfAnySubject(predicate), mentionBelowFolder(folder)};
  for (const std::string_view outer : foldersOf(folder)) {
    mentions.push_back(mentionOfFolder(outer));
  }
  return mentions;
}

}  // namespace coa::mapping
