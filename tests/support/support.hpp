#pragma once

#include <functional>
#include <optional>
#include <string>

#include "foundation/files/files.hpp"
#include "foundation/report/error.hpp"
#include "support/catch.hpp"

namespace cuimg::test {

inline const fs::path source_dir{CUIMG_SOURCE_DIR};
inline const fs::path binary_dir{CUIMG_BINARY_DIR};

// The Error that `action` throws. The test fails if it throws none.
Error error_of(const std::function<void()>& action);

// Compares with the file at `path` below the repository's root. CUIMG_UPDATE_GOLDEN=1 rewrites that file first.
void check_golden(const fs::path& path, const std::string& actual);

// Sets an environment variable for as long as it lives.
class ScopedEnv {
public:
  ScopedEnv(std::string name, const std::string& value);
  ~ScopedEnv();
  ScopedEnv(const ScopedEnv&) = delete;
  ScopedEnv& operator=(const ScopedEnv&) = delete;

private:
  std::string m_name;
  std::optional<std::string> m_before;
};

}  // namespace cuimg::test
