// The strategy of Nayyeri et al., https://arxiv.org/abs/2506.01232: a generator drafts each table's part of the
// ontology in the light of its parents', and a judge reviews it. Here the generator revises once, and what the judge
// still faults is left out. Names and mappings stay the rules', so nothing that a model writes can make a mapping
// wrong.

#include <algorithm>
#include <map>

#include "enrich/limits.h"
#include "enrich/passes.h"
#include "enrich/replies.h"
#include "llm/structured.h"
#include "schema/quoting.h"
#include "text/ascii.h"
#include "text/names.h"

namespace coa::enrich {
namespace {

using llm::Json;

// By the name under which the judge refers to it: "class", "superclass", "column x" or "subclass X".
struct FragmentPart {
  std::string name;
  Json suggestions = Json::array();
};

struct Fragment {
  Json batch;
  bool first = false;  // Only the first batch of a wide table is asked about the class itself.
  Json draft;
  std::vector<FragmentPart> parts;
  std::vector<std::string> notes;
  std::map<std::string, std::string> problems;  // By part.
};

Json fragmentSchema(const Fragment& fragment) {
  const Json phrase = llm::stringSchema(kPhraseLength);
  const Json description = llm::stringSchema(kDescriptionLength);
  Json members = Json::object();
  if (fragment.first) {
    members = {{"label", phrase}, {"description", description}, {"synonyms", phrasesSchema()}, {"superclass", phrase}};
  }
  members["columns"] =
      columnsSchema(fragment.batch, llm::objectSchema({{"label", phrase}, {"description", description}}));
  members["subclasses"] = llm::arraySchema(
      llm::objectSchema({{"name", phrase}, {"column", llm::stringSchema(63)}, {"value", phrase}}), kPhrases);
  return llm::objectSchema(std::move(members));
}

// Empty unless the words have a letter to start with.
std::string classNameOf(const std::string& words) {
  const std::string name = text::upperCamel(text::withSingularEnd(text::splitName(words)));
  return name == "Unnamed" || name == "None" || name == "Thing" || text::isAsciiDigit(name[0]) ? "" : name;
}

FragmentPart wordsPart(std::string name, const Json& subject, const std::string& column, const Json& said) {
  FragmentPart part{std::move(name)};
  if (const std::string label = textIn(said, "label", kPhraseLength); !subject.contains("label")) {
    suggest(part.suggestions, column, "label", "", label);
  }
  if (const std::string description = descriptionIn(said, subject); !subject.contains("description")) {
    suggest(part.suggestions, column, "description", "", description);
  }
  return part;
}

// A model cannot know a value that it was not shown.
bool hasValue(const Json& batch, const std::string& name, const std::string& value) {
  const Json& columns = batch.at("columns");
  const auto column = std::ranges::find_if(columns, [&](const Json& each) { return each.at("name") == name; });
  if (column == columns.end()) {
    return false;
  }
  const Json values = column->at("type") == "boolean" ? Json{"true", "false"} : column->value("values", Json::array());
  return std::ranges::find(values, Json(value)) != values.end();
}

void readSubclass(Fragment& fragment, const Json& subclass) {
  const std::string name = classNameOf(textIn(subclass, "name", kPhraseLength));
  const std::string column = llm::memberOf(subclass, "column", Json::value_t::string);
  const std::string value = llm::memberOf(subclass, "value", Json::value_t::string);
  if (name.empty() || !hasValue(fragment.batch, column, value)) {
    fragment.notes.push_back("the subclass " + llm::dump(name) + " is left out, because its value is not a known one.");
    return;
  }
  FragmentPart& part = fragment.parts.emplace_back(FragmentPart{"subclass " + name});
  suggest(part.suggestions, "", "class", name,
          {{"predicate", schema::quoteIdentifier(column) + " = " + schema::quoteString(value)}});
}

void readDraft(Fragment& fragment, const Json& draft) {
  fragment.parts.clear();
  fragment.notes.clear();
  if (fragment.first) {
    FragmentPart own = wordsPart("class", fragment.batch, "", draft);
    suggest(own.suggestions, "", "synonyms", "", phrasesIn(draft, "synonyms", fragment.batch));
    fragment.parts.push_back(std::move(own));
    if (const std::string name = classNameOf(textIn(draft, "superclass", kPhraseLength)); !name.empty()) {
      suggest(fragment.parts.emplace_back(FragmentPart{"superclass"}).suggestions, "", "superclass", "", name);
    }
  }
  const Json& columns = llm::memberOf(draft, "columns", Json::value_t::object);
  for (const Json& column : fragment.batch.at("columns")) {
    const std::string name = column.at("name");
    fragment.parts.push_back(
        wordsPart("column " + name, column, name, llm::memberOf(columns, name, Json::value_t::object)));
  }
  const Json& subclasses = llm::memberOf(draft, "subclasses", Json::value_t::array);
  for (std::size_t i = 0; i < std::min(subclasses.size(), kPhrases); ++i) {
    readSubclass(fragment, subclasses[i]);
  }
  fragment.draft = draft;
}

void readVerdict(Fragment& fragment, const Json& verdict) {
  fragment.problems.clear();
  for (const Json& problem : llm::memberOf(verdict, "problems", Json::value_t::array)) {
    const std::string part = llm::memberOf(problem, "part", Json::value_t::string);
    if (std::ranges::find(fragment.parts, part, &FragmentPart::name) == fragment.parts.end()) {
      throw llm::unusableReply("faults a part that the draft does not have");
    }
    fragment.problems[part] = textIn(problem, "reason", kDescriptionLength);
  }
}

llm::ChatRequest generatorRequest(const llm::Prompt& prompt, const Json& context, const Fragment& fragment) {
  Json data = context;
  data["table"] = fragment.batch;
  if (!fragment.problems.empty()) {
    data["draft"] = fragment.draft;
    data["problems"] = fragment.problems;
  }
  return llm::jsonRequest(prompt, data, fragmentSchema(fragment));
}

llm::ChatRequest judgeRequest(const llm::Prompt& prompt, const Json& context, const Fragment& fragment) {
  Json names = Json::array();
  std::ranges::transform(fragment.parts, std::back_inserter(names), &FragmentPart::name);
  Json data = context;
  data["table"] = fragment.batch;
  data["draft"] = fragment.draft;
  const Json problem =
      llm::objectSchema({{"part", llm::choiceSchema(names)}, {"reason", llm::stringSchema(kDescriptionLength)}});
  return llm::jsonRequest(prompt, data, llm::objectSchema({{"problems", llm::arraySchema(problem, names.size())}}));
}

template <class Request, class Read>
void askAbout(llm::Model& model, const std::vector<Fragment*>& fragments, Request request, Read read) {
  std::vector<llm::ChatRequest> requests;
  std::ranges::transform(fragments, std::back_inserter(requests), [&](const Fragment* each) { return request(*each); });
  const auto readOne = [&](std::size_t index, const Json& reply) { read(*fragments[index], reply); };
  for (std::optional<base::Error>& error : llm::askForObjects(model, std::move(requests), readOne)) {
    if (error) {
      throw std::move(*error);
    }
  }
}

Json acceptedOf(const std::vector<Fragment>& fragments) {
  Json suggestions = Json::array();
  Json notes = Json::array();
  for (const Fragment& fragment : fragments) {
    std::ranges::copy(fragment.notes, std::back_inserter(notes));
    for (const FragmentPart& part : fragment.parts) {
      if (const auto problem = fragment.problems.find(part.name); problem != fragment.problems.end()) {
        notes.push_back("the judge turned down the draft of its " + part.name + ": " + llm::dump(problem->second));
      } else {
        std::ranges::copy(part.suggestions, std::back_inserter(suggestions));
      }
    }
  }
  return {{"suggestions", std::move(suggestions)}, {"notes", std::move(notes)}};
}

}  // namespace

Json draftFragment(llm::Model& model, const RigorPrompts& prompts, const Json& table, const Json& context,
                   std::size_t columnsPerRequest) {
  std::vector<Fragment> fragments;
  for (Json& batch : batchesOf(table, columnsPerRequest)) {
    fragments.push_back({.batch = std::move(batch), .first = fragments.empty()});
  }
  std::vector<Fragment*> open;
  std::ranges::transform(fragments, std::back_inserter(open), [](Fragment& each) { return &each; });
  try {
    for (int round = 0; round < 2; ++round) {
      askAbout(
          model, open, [&](const Fragment& each) { return generatorRequest(prompts.generator, context, each); },
          readDraft);
      askAbout(
          model, open, [&](const Fragment& each) { return judgeRequest(prompts.judge, context, each); }, readVerdict);
      std::erase_if(open, [](const Fragment* each) { return each->problems.empty(); });
    }
  } catch (const base::Error& error) {
    return failureOf(error);
  }
  return acceptedOf(fragments);
}

}  // namespace coa::enrich
