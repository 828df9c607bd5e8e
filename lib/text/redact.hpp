#pragma once

#include <string>

namespace cuimg::text {

// `text` as it may be shown or logged: its URLs have no login, and "..." in place of a query, which may be a token.
[[nodiscard]] std::string redacted(std::string text);

}  // namespace cuimg::text
