#include "release/publish/html.hpp"

#include <fmt/core.h>

#include "foundation/embedded/template.hpp"
#include "foundation/files/signatures.hpp"
#include "foundation/text/text.hpp"

namespace cuimg {

std::string index_of(const Listing& wheel) { return wheel.stack.empty() ? whole_index : wheel.stack; }

std::string as_html(std::string content) {
  for (const auto& [character, entity] : {std::pair{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}}) {
    content = text::replace_all(std::move(content), character, entity);
  }
  return content;
}

std::string remarks_on(const Listing& wheel) {
  auto remarks = wheel.is_verified() ? "passed on a GPU" : fmt::format("unverified (smoke test: {})", wheel.gpu);
  if (wheel.yanked) {
    remarks += wheel.yanked->empty() ? ", yanked" : ", yanked: " + *wheel.yanked;
  }
  return as_html(remarks);
}

std::string readers_page(const std::string& title, const std::string& body) {
  return sealed(fill_template("lib/release/publish/data/page.html", {{"title", title}}) + body);
}

}  // namespace cuimg
