// Quotes text for another shell.
#pragma once

#include <string>
#include <string_view>

namespace leat {

/// One word that a POSIX shell reads as exactly this text. A plain word stays as it is.
std::string posix_quote(std::string_view text);

} // namespace leat
