#include <fmt/core.h>

#include <csignal>
#include <iostream>

#include "foundation/process/interrupt.hpp"
#include "foundation/report/bad_usage.hpp"
#include "launcher/compile/install.hpp"
#include "launcher/compile/launch.hpp"
#include "launcher/layer/date.hpp"
#include "launcher/objcache/exchange.hpp"

namespace cuimg {
namespace {

// These two are the engine's side of lib/container/backend/carrier.
void import_cache(const fs::path& in, const fs::path& cache) {
  copy_cached(list_cache(in / "files"), in / "files", cache);
  write_file(in / "before", to_string(list_cache(cache)));
}

void export_cache(const fs::path& in, const fs::path& cache, const fs::path& out) {
  auto held = list_cache(cache);
  replace_file(cache / held_list, to_string(held));
  copy_cached(news_in(held, parse_cache_list(read_file(in / "list"))), cache, out / "files");
  auto before = parse_cache_list(read_file(in / "before"));
  std::erase_if(held, [&](const auto& file) { return file.second.used == before[file.first].used; });
  write_file(out / "used", to_string(held));
}

void run_command(const fs::path& self, const std::vector<std::string>& argv) {
  if (argv.size() > 2 && argv[1] == "install") {
    std::for_each(argv.begin() + 2, argv.end(), [&](const auto& compiler) { install_launcher(self, compiler); });
  } else if (argv.size() == 2 && argv[1] == "budget") {
    const auto config = load_launcher_config();
    const auto budget = config ? config->budget : machine_budget();
    std::cout << fmt::format("{{\"jobs\":{},\"memory\":{}}}\n", budget.jobs, budget.memory);
  } else if (argv.size() == 2 && argv[1] == "limits") {
    const auto budget = budget_for_container();
    std::cout << fmt::format("{{\"jobs\":{},\"outer_limit\":{}}}\n", budget.jobs, budget.outer_limit);
  } else if (argv.size() == 4 && argv[1] == "import") {
    import_cache(argv[2], argv[3]);
  } else if (argv.size() == 5 && argv[1] == "export") {
    export_cache(argv[2], argv[3], argv[4]);
  } else if (argv.size() == 3 && argv[1] == "date") {
    date_changes("/", container_start(), std::stoll(argv[2]));
  } else {
    throw bad_usage(
        "no such command",
        "run `install COMPILER...`, `budget`, `limits`, `date TIME`, `import IN CACHE` or `export IN CACHE OUT`");
  }
}

int run(const std::vector<std::string>& argv) {
  const auto self = fs::read_symlink("/proc/self/exe");
  if (fs::exists(real_compiler(self))) {
    return launch({real_compiler(self), argv});
  }
  run_command(self, argv);
  return 0;
}

}  // namespace
}  // namespace cuimg

int main(int argc, char** argv) {
  try {
    return cuimg::run({argv, argv + argc});
  } catch (const cuimg::Error& error) {
    if (const int signal = cuimg::pending_interrupt(); signal != 0) {  // make and ninja tell a signal from a failure
      std::signal(signal, SIG_DFL);
      std::raise(signal);
    }
    std::cerr << "cuimg-launcher: " << to_string(error.finding());
    return static_cast<int>(error.code());
  } catch (const std::exception& error) {
    std::cerr << "cuimg-launcher: error: " << error.what() << '\n';
    return 1;
  }
}
