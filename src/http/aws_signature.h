#pragma once

#include <chrono>
#include <string>

#include "http/client.h"

// AWS Signature Version 4. libcurl has its own, but Debian 12's signs the path without encoding it again, and AWS then
// refuses every Bedrock model that has a colon in its id.
namespace coa::http {

struct AwsKey {
  std::string id;
  std::string secret;
  std::string sessionToken;
};

// Adds the headers that sign a POST to a URL with no query.
void signForAws(Request& request, const AwsKey& key, const std::string& region, const std::string& service,
                std::chrono::system_clock::time_point now);

// Percent-encodes all but the unreserved characters of RFC 3986 and those in `kept`.
std::string uriEncoded(std::string_view text, std::string_view kept = "");

}  // namespace coa::http
