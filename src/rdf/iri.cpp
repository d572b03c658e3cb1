#include "rdf/iri.h"

#include <algorithm>

#include "text/ascii.h"

namespace coa::rdf {
namespace {

// The length of "scheme:", or 0.
std::size_t schemeLength(std::string_view iri) {
  if (iri.empty() || !text::isAsciiLetter(iri[0])) {
    return 0;
  }
  const auto* end = std::ranges::find_if_not(
      iri, [](char c) { return text::isAsciiLetterOrDigit(c) || c == '+' || c == '-' || c == '.'; });
  return end != iri.end() && *end == ':' ? end - iri.begin() + 1 : 0;
}

// Each part keeps its punctuation, so an absent one is empty.
struct IriParts {
  std::string_view scheme;
  std::string_view authority;
  std::string_view path;
  std::string_view query;
  std::string_view fragment;
};

IriParts splitIri(std::string_view rest) {
  const auto take = [&rest](std::size_t length) {
    const std::string_view part = rest.substr(0, length);
    rest.remove_prefix(part.size());
    return part;
  };
  IriParts parts;
  parts.scheme = take(schemeLength(rest));
  parts.authority = take(rest.starts_with("//") ? rest.find_first_of("/?#", 2) : 0);
  parts.path = take(rest.find_first_of("?#"));
  parts.query = take(rest.find('#'));
  parts.fragment = rest;
  return parts;
}

std::string withoutDotSegments(std::string_view path) {
  std::string out;
  while (!path.empty()) {
    const std::string_view segment = path.substr(0, path.find('/', 1));
    path.remove_prefix(segment.size());
    if (segment == "." || segment == "..") {
      path.remove_prefix(path.empty() ? 0 : 1);
    } else if (segment == "/." || segment == "/..") {
      if (segment == "/..") {
        const std::size_t slash = out.rfind('/');
        out.resize(slash == std::string::npos ? 0 : slash);
      }
      out += path.empty() ? "/" : "";
    } else {
      out += segment;
    }
  }
  return out;
}

}  // namespace

bool isAbsoluteIri(std::string_view iri) { return schemeLength(iri) != 0; }

bool isValidIri(std::string_view iri) { return std::ranges::all_of(iri, isIriCharacter); }

// RFC 3986, section 5.2. Serd's resolver leaves dot segments inside a path, as in "g/../h".
std::string resolveIri(std::string_view reference, std::string_view base) {
  if (base.empty() || isAbsoluteIri(reference)) {
    return std::string(reference);
  }
  IriParts target = splitIri(reference);
  const IriParts origin = splitIri(base);
  std::string out(origin.scheme);
  out += target.authority.empty() ? origin.authority : target.authority;
  if (!target.authority.empty() || target.path.starts_with('/')) {
    out += withoutDotSegments(target.path);
  } else if (target.path.empty()) {
    out += origin.path;
    target.query = target.query.empty() ? origin.query : target.query;
  } else {
    const bool bareHost = !origin.authority.empty() && origin.path.empty();
    std::string merged(bareHost ? "/" : origin.path.substr(0, origin.path.rfind('/') + 1));
    out += withoutDotSegments(merged.append(target.path));
  }
  out += target.query;
  out += target.fragment;
  return out;
}

}  // namespace coa::rdf
