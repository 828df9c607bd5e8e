#include "wheel/metadata.hpp"

#include <fmt/core.h>
#include <openssl/evp.h>
#include <re2/re2.h>

#include <climits>

#include "foundation/text/text.hpp"

namespace cuimg {

std::set<std::string> WheelName::tags() const {
  std::set<std::string> result;
  for (const auto& python : pythons) {
    for (const auto& abi : abis) {
      for (const auto& platform : platforms) {
        result.insert(fmt::format("{}-{}-{}", python, abi, platform));
      }
    }
  }
  return result;
}

std::optional<WheelName> parse_wheel_name(std::string_view file_name) {
  static const RE2 pattern{R"(([^-]+)-([^-]+)(?:-\d[^-]*)?-([^-]+)-([^-]+)-([^-]+)\.whl)"};
  WheelName name;
  std::string pythons;
  std::string abis;
  std::string platforms;
  if (file_name.size() > NAME_MAX ||
      !RE2::FullMatch(std::string{file_name}, pattern, &name.project, &name.version, &pythons, &abis, &platforms)) {
    return std::nullopt;
  }
  name.pythons = text::split(text::lower(pythons), ".");
  name.abis = text::split(text::lower(abis), ".");
  name.platforms = text::split(text::lower(platforms), ".");
  return name;
}

MetadataFields parse_metadata_fields(std::string_view content) {
  static const RE2 field{R"(([\w-]+):(.*))", RE2::Latin1};
  const auto head = content.substr(0, std::min(content.find("\n\n"), content.find("\n\r\n")));
  MetadataFields fields;
  for (const auto& line : text::split(text::without_bom(std::string{head}), "\r\n")) {
    std::string name;
    std::string value;
    if (RE2::FullMatch(line, field, &name, &value)) {
      fields[text::lower(name)].emplace_back(text::trim(value));
    }
  }
  return fields;
}

std::vector<RecordRow> parse_record(std::string_view content) {
  static const RE2 columns{R"re((?:"(.*)"|(.*)),"?([^,"]*)"?,"?(\d*)"?)re", RE2::Latin1};
  std::vector<RecordRow> rows;
  for (const auto& line : text::split(content, "\r\n")) {
    RecordRow row{.path = line};
    std::string quoted;
    RE2::FullMatch(line, columns, &quoted, &row.path, &row.hash, &row.size);
    row.path += text::replace_all(quoted, "\"\"", "\"");
    rows.push_back(std::move(row));
  }
  return rows;
}

std::string record_hash(std::string_view digest) {
  std::string encoded(EVP_ENCODE_LENGTH(digest.size()), '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(encoded.data()),
                  reinterpret_cast<const unsigned char*>(digest.data()), static_cast<int>(digest.size()));
  encoded.resize(encoded.find('='));
  return "sha256=" + text::replace_all(text::replace_all(encoded, "+", "-"), "/", "_");
}

}  // namespace cuimg
