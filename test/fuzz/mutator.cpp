#include "fuzz/mutator.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <ranges>
#include <set>

namespace coa::fuzz {
namespace {

constexpr std::array kAwkward{"0",
                              "-1",
                              "1.5",
                              "1e999",
                              "32768",
                              "2147483647",
                              "-2147483648",
                              "9223372036854775807",
                              "99999999999999999999",
                              "'",
                              "\"",
                              "\\",
                              "%",
                              "$1",
                              "\r\n",
                              "\uFEFF",
                              "\u0301",
                              "İ",
                              "ß",
                              "😀",
                              "ㄱ",
                              "１２"};

std::string contentOf(const std::filesystem::path& path) {
  std::string content(std::filesystem::file_size(path), '\0');
  std::ifstream(path).read(content.data(), std::ssize(content));
  return content;
}

bool isWordByte(unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_' || byte >= 0x80; }

// Words, and each other character on its own.
std::vector<std::string> tokensOf(std::string_view text) {
  std::vector<std::string> tokens;
  for (const char byte : text) {
    if (tokens.empty() || !isWordByte(byte) || !isWordByte(tokens.back().back())) {
      tokens.emplace_back();
    }
    tokens.back() += byte;
  }
  return tokens;
}

std::set<std::string> quotedWordsIn(const std::filesystem::path& directory) {
  std::set<std::string> words;
  for (const auto& file : std::filesystem::recursive_directory_iterator(directory)) {
    bool isQuoted = false;
    for (const std::string& token : tokensOf(file.is_regular_file() ? contentOf(file) : "")) {
      isQuoted = token != "\n" && isQuoted != (token == "\"");
      if (isQuoted) {
        words.insert(token);
      }
    }
  }
  return words;
}

const auto& anyOf(const auto& choices, std::mt19937& random) { return choices[random() % choices.size()]; }

// A few tokens in a row, of which there is at least one.
std::string runOf(const std::vector<std::string>& tokens, std::mt19937& random) {
  std::string run;
  for (const std::string& token :
       std::span(tokens).subspan(random() % tokens.size()) | std::views::take(1 + random() % 16)) {
    run += token;
  }
  return run;
}

}  // namespace

Mutator::Mutator(const Target& target) {
  const std::filesystem::path checkout = COA_CHECKOUT;
  const std::string seeds = contentOf(checkout / "test/fuzz/seeds" / (std::string(target.name) + ".txt"));
  for (const auto seed : std::views::split(seeds, std::string_view("\n\n"))) {
    seeds_.emplace_back(seed.begin(), seed.end());
  }
  std::ranges::copy(quotedWordsIn(checkout / "src" / target.room), std::back_inserter(words_));
}

std::string Mutator::mutate(std::string_view text, std::mt19937& random) const {
  std::vector<std::string> tokens = tokensOf(text);
  tokens.emplace_back();
  for (auto changes = 1 + random() % 2; changes > 0; --changes) {
    const std::vector<std::string> other = tokensOf(anyOf(seeds_, random));
    std::string& token = tokens[random() % tokens.size()];
    switch (random() % 8) {
      case 0:
        token.clear();
        break;
      case 1:
        token = anyOf(kAwkward, random);
        break;
      case 2:
        token = anyOf(words_, random);
        break;
      case 3:
        token += " " + anyOf(words_, random) + " ";
        break;
      case 4:
        token += runOf(tokens, random);
        break;
      case 5:
        token += runOf(other, random);
        break;
      default:
        token = anyOf(other, random);
    }
  }
  std::string result;
  for (const std::string& token : tokens) {
    result += token;
  }
  return result;
}

}  // namespace coa::fuzz
