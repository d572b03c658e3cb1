#include "http/aws_signature.h"

#include <openssl/hmac.h>
#include <openssl/sha.h>

#include <array>
#include <ctime>
#include <stdexcept>

namespace coa::http {
namespace {

const unsigned char* bytesOf(std::string_view text) { return reinterpret_cast<const unsigned char*>(text.data()); }

std::string hmac(std::string_view key, std::string_view text) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  if (HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()), bytesOf(text), text.size(), digest.data(),
           nullptr) == nullptr) {
    throw std::runtime_error("could not compute an HMAC");
  }
  return {digest.begin(), digest.end()};
}

std::string hex(std::string_view bytes, std::string_view digits = "0123456789abcdef") {
  std::string out;
  for (const unsigned char byte : bytes) {
    out += {digits[byte >> 4U], digits[byte & 15U]};
  }
  return out;
}

std::string sha256Hex(std::string_view text) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(bytesOf(text), text.size(), digest.data());
  return hex(std::string(digest.begin(), digest.end()));
}

std::string basicTimestamp(std::chrono::system_clock::time_point now) {
  const std::time_t seconds = std::chrono::system_clock::to_time_t(now);
  std::tm parts{};
  std::array<char, sizeof "20150830T123600Z"> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%Y%m%dT%H%M%SZ", gmtime_r(&seconds, &parts))};
}

}  // namespace

std::string uriEncoded(std::string_view text, std::string_view kept) {
  std::string out;
  for (const char c : text) {
    const bool plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '-' ||
                       c == '.' || c == '_' || c == '~' || kept.find(c) != std::string_view::npos;
    out += plain ? std::string(1, c) : '%' + hex({&c, 1}, "0123456789ABCDEF");
  }
  return out;
}

void signForAws(Request& request, const AwsKey& key, const std::string& region, const std::string& service,
                std::chrono::system_clock::time_point now) {
  const std::size_t hostStart = request.url.find("://") + 3;
  const std::size_t pathStart = request.url.find('/', hostStart);
  const std::string timestamp = basicTimestamp(now);
  const std::string day = timestamp.substr(0, 8);

  // In the order of their names.
  std::vector<std::pair<std::string, std::string>> headers = {
      {"host", request.url.substr(hostStart, pathStart - hostStart)}, {"x-amz-date", timestamp}};
  if (!key.sessionToken.empty()) {
    headers.emplace_back("x-amz-security-token", key.sessionToken);
  }
  std::string names;
  std::string canonical = "POST\n" + uriEncoded(request.url.substr(pathStart), "/") + "\n\n";
  for (const auto& [name, value] : headers) {
    names += (names.empty() ? "" : ";") + name;
    canonical += name + ':' + value + '\n';
    request.headers.push_back(name + ": " + value);
  }
  canonical += '\n' + names + '\n' + sha256Hex(request.body);

  const std::string scope = day + '/' + region + '/' + service + "/aws4_request";
  const std::string signingKey = hmac(hmac(hmac(hmac("AWS4" + key.secret, day), region), service), "aws4_request");
  const std::string signature =
      hex(hmac(signingKey, "AWS4-HMAC-SHA256\n" + timestamp + '\n' + scope + '\n' + sha256Hex(canonical)));
  request.headers.push_back("Authorization: AWS4-HMAC-SHA256 Credential=" + key.id + '/' + scope +
                            ", SignedHeaders=" + names + ", Signature=" + signature);
}

}  // namespace coa::http
