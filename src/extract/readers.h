#pragma once

#include <string>
#include <string_view>

#include "extract/outline.h"

namespace coa::extract {

// UTF-8 with "\n" for every line end, and without a terminal's colour codes. A byte order mark outranks `encoding`, and
// an empty one means UTF-8.
std::string decode(std::string_view bytes, const std::string& encoding);
// The charset that an HTML page declares, or nothing.
std::string declaredCharset(std::string_view page);

// These three take decoded text.
void readPlainText(std::string_view text, Outline& outline);
void readMarkdown(std::string_view text, Outline& outline);
void readHtml(std::string_view text, Outline& outline, bool keepLineEnds = false);

void readPdf(std::string_view bytes, Outline& outline);
void readDocx(std::string_view bytes, Outline& outline);

}  // namespace coa::extract
