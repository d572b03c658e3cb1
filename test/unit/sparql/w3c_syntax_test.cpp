// Every query of the W3C SPARQL 1.0 and 1.1 suites must parse, except those of negative syntax tests, which must not.
#include <gtest/gtest.h>
#include <serd/serd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <sstream>
#include <string>

#include "base/error.h"
#include "sparql/parser.h"

namespace coa::sparql {
namespace {

namespace fs = std::filesystem;

// By "directory/file", with the reason. One that starts to pass fails the test.
const std::map<std::string, std::string> kKnownFailures = {};

// The last object of each subject and predicate, with IRIs cut down to what follows "#".
using Manifest = std::map<std::string, std::map<std::string, std::string>>;

std::string nodeText(const SerdNode* node) { return reinterpret_cast<const char*>(node->buf); }

std::string localName(const SerdNode* node) {
  const std::string text = nodeText(node);
  return text.substr(text.find_last_of(node->type == SERD_CURIE ? ':' : '#') + 1);
}

SerdStatus recordStatement(void* manifest, SerdStatementFlags /*flags*/, const SerdNode* /*graph*/,
                           const SerdNode* subject, const SerdNode* predicate, const SerdNode* object,
                           const SerdNode* /*datatype*/, const SerdNode* /*language*/) {
  (*static_cast<Manifest*>(manifest))[nodeText(subject)][localName(predicate)] = localName(object);
  return SERD_SUCCESS;
}

std::string contentsOf(const fs::path& file) {
  const std::ifstream in(file, std::ios::binary);
  EXPECT_TRUE(in.is_open()) << file;
  std::ostringstream contents;
  contents << in.rdbuf();
  return contents.str();
}

Manifest readManifest(const fs::path& file) {
  Manifest manifest;
  SerdReader* reader = serd_reader_new(SERD_TURTLE, &manifest, nullptr, nullptr, nullptr, recordStatement, nullptr);
  const std::string turtle = contentsOf(file);
  EXPECT_EQ(serd_reader_read_string(reader, reinterpret_cast<const std::uint8_t*>(turtle.c_str())), SERD_SUCCESS)
      << file;
  serd_reader_free(reader);
  return manifest;
}

// Empty when the query parses.
std::string refusalOf(const fs::path& file) {
  try {
    parse(contentsOf(file), {.baseIri = "file://" + file.string()});
    return {};
  } catch (const base::Error& error) {
    return error.message();
  }
}

struct Tally {
  int passed = 0;
  int total = 0;
};

void runManifest(const fs::path& file, std::map<std::string, Tally>& tallies) {
  const Manifest manifest = readManifest(file);
  for (const auto& [subject, properties] : manifest) {
    if (!properties.contains("action") || !properties.contains("type")) {
      continue;
    }
    const std::string& type = properties.at("type");
    const std::string& action = properties.at("action");
    const bool isSyntax = type.find("Syntax") != std::string::npos;
    const std::string query = isSyntax ? action : manifest.at(action).at("query");
    const std::string name = (file.parent_path().filename() / query).string();
    const std::string refusal = refusalOf(file.parent_path() / query);
    const bool passed = refusal.empty() != type.starts_with("Negative");
    EXPECT_NE(passed, kKnownFailures.contains(name)) << type << " " << name << ": " << refusal;
    Tally& tally = tallies[isSyntax ? type.substr(0, type.find("Syntax")) : "Evaluation"];
    tally.passed += passed ? 1 : 0;
    ++tally.total;
  }
}

TEST(W3cSyntax, AcceptsAndRefusesWhatTheManifestsSay) {
  const char* shared = std::getenv("COA_SHARED");
  const fs::path suite = fs::absolute(shared != nullptr ? shared : "../shared") / "suites/sparql";
  if (!fs::exists(suite)) {
    std::cout << "Skipped: the W3C SPARQL suites are not at " << suite << "; set COA_SHARED.\n";
    GTEST_SKIP();
  }
  std::map<std::string, Tally> tallies;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(suite)) {
    if (entry.path().string().ends_with("manifest.ttl")) {
      runManifest(entry.path(), tallies);
    }
  }
  for (const char* kind : {"Positive", "Negative", "Evaluation"}) {
    EXPECT_GT(tallies[kind].total, 0) << kind;
    std::cout << "W3C syntax, " << kind << ": " << tallies[kind].passed << " of " << tallies[kind].total << "\n";
  }
}

}  // namespace
}  // namespace coa::sparql
