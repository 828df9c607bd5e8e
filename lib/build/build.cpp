#include "build/build.hpp"

#include <fmt/core.h>

#include "build/context/cache_limit.hpp"
#include "build/context/disk_need.hpp"
#include "build/context/stages.hpp"
#include "build/context/store_limit.hpp"
#include "build/results.hpp"
#include "build/sharedcache/shared_cache.hpp"
#include "container/backend/oci_archive.hpp"
#include "container/backend/rootless.hpp"
#include "container/plan/stages.hpp"
#include "foundation/files/sha256.hpp"
#include "foundation/names/project_name.hpp"
#include "foundation/report/always.hpp"
#include "foundation/text/redact.hpp"
#include "foundation/text/text.hpp"
#include "inputs/packages/pins.hpp"
#include "inputs/packages/wheels.hpp"
#include "inputs/source/source.hpp"
#include "launcher/compile/summary.hpp"
#include "recipe/lock/format.hpp"
#include "recipe/provenance/provenance.hpp"

namespace cuimg {
namespace {

// Two locks can give one wheel and different images, so the hash covers both, and the source if the image has files of
// it. Several wheels have no one version.
std::string image_name(const Recipe& recipe, const Lock& lock, const std::vector<AuditedWheel>& wheels,
                       const std::string& source_hash) {
  std::string inputs;
  for (const auto& wheel : wheels) {
    inputs += wheel.audit.sha256;
  }
  inputs += to_yaml(lock) + (recipe.image.copy.empty() ? "" : source_hash);
  const auto& file = wheels.front().file;
  const auto version = wheels.size() == 1 && file.extension() == ".whl"
                           ? text::split(file.filename().string(), "-").at(1)
                           : "cuda" + lock.base.facts.cuda;
  return fmt::format("localhost/cuimg/{}:{}-{:.8}", normalize_project_name(recipe.name),
                     text::join(text::split(version, "+!"), "-"), sha256(inputs));
}

// The launcher's events. A compile that failed early leaves none.
std::string events_in(const fs::path& results) {
  const auto file = results / "events.jsonl";
  return fs::is_regular_file(file) ? read_file(file) : "";
}

constexpr auto log_name = "build.log";
constexpr auto oci_archive_name = "image.oci.tar";

class Build {
public:
  Build(const Recipe& recipe, const Locked& locked, Host& host, const BuildOptions& options, OutputFolder& output,
        Report& report)
      : m_recipe{recipe},
        m_lock{locked.lock},
        m_source{locked.source},
        m_host{host},
        m_options{options},
        m_output{output},
        m_log{options.log.empty() ? output.path() / log_name : options.log},
        m_report{report},
        m_source_hash{tree_hash(m_source.root())},
        m_last{host.store.home(), recipe, m_lock, m_source_hash} {
    if (const auto& sharing = options.sharing; !sharing.cache.empty()) {
      m_shared.emplace(SharedCacheOptions{.target = sharing.cache,
                                          .read_only = sharing.read_only,
                                          .local = host.store.home() / compile_cache_folder,
                                          .recipe = m_recipe.name,
                                          .cell = m_recipe.cell,
                                          .shard = static_cast<bool>(sharing.shard)},
                       host.store.http(), report, host.progress);
    }
  }

  void run() {
    if (m_options.oci_archive) {
      m_output.require_replaceable({oci_archive_name});
    }
    m_report.results.stack = {m_lock.base.facts.cuda, m_lock.python_minor(), m_lock.torch_version()};
    trim_store(m_host.store, m_lock, store_limit());
    const bool may_recall = m_options.compile.read_cache && m_options.compile.shortcuts && !m_options.sharing.shard;
    const auto products = may_recall ? m_last.recall(m_host.options.engine, m_options.make_image) : std::nullopt;
    m_output.write("Dockerfile", text::without_credentials(context_dockerfile(m_recipe, m_lock)));
    const auto make = [&] { products ? answer_from(*products) : build_anew(); };
    if (m_options.log.empty()) {
      m_output.begin_log(log_name);
      always_after(make, [&] { m_output.end_log(log_name); });
    } else {
      make();
    }
  }

private:
  void build_anew() {
    try {
      run_engine();
    } catch (const Error& error) {
      // torch's wheels are too large to hash before every build, so it is their installer that finds one damaged.
      if (error.finding().id != "hash-mismatch" || verify_pins(m_lock.set(pin_set::torch).pins, m_host.store)) {
        throw;
      }
      run_engine();
    }
  }

  void answer_from(const Products& products) {
    m_host.progress.stage("Nothing has changed since the last build");
    m_report.results.engine = products.engine;
    replace_file(m_log, read_file(products.folder / log_name));
    report_compile(products.folder, true, m_report);
    finish(products, audit_wheels(products.folder, m_recipe, m_lock, {}, m_report));
  }

  [[nodiscard]] fs::path compile(StageRunner& stages) {
    auto options = m_options.compile;
    options.shard = m_options.sharing.shard.number;
    options.shard_count = m_options.sharing.shard.count;
    const auto job = stages.prepare(options);
    if (m_shared && options.read_cache) {
      m_shared->pull();
    }
    bool succeeded = false;
    const auto run = [&] {
      stages.compile(job);
      succeeded = true;
    };
    always_after(run, [&] {
      const auto events = events_in(stages.results());
      if (!succeeded && !events.empty()) {
        add_compile_summary(events, m_report);
      }
      if (m_shared) {
        m_shared->push(used_keys(events));
      }
    });
    return stages.results();
  }

  // Empty if the lock has none. The store may have dropped it since the engine installed it.
  [[nodiscard]] fs::path torch_wheel() {
    const auto* torch = m_lock.find(pin_set::torch, "torch");
    if (torch == nullptr) {
      return {};
    }
    fetch_pins({*torch}, m_host.store,
               [&](const Pins& pins, Store& store) { return locate_wheels(pins, m_lock, store); });
    return m_host.store.fetch({torch->file, torch->sha256});
  }

  void run_engine() {
    m_report.results.engine = m_host.backend.engine().name();
    if (const auto warning = slow_storage(m_host.backend.engine())) {
      m_report.add(*warning);
    }
    require_disk_space(m_recipe, m_lock, m_host, m_report);
    if (m_options.oci_archive) {
      require_oci_archives(m_host.backend.engine());
    }
    StageRunner stages{m_recipe, m_lock, m_source, m_host, m_log};
    Products products{compile(stages), m_host.backend.engine().name()};
    if (const auto& shard = m_options.sharing.shard) {
      report_shard(products.folder, shard, m_report);
      return;
    }
    report_compile(products.folder, false, m_report);

    m_host.progress.stage("Auditing");
    const auto wheels = audit_wheels(products.folder, m_recipe, m_lock, torch_wheel(), m_report);
    if (has_error(m_report.findings())) {
      return;
    }
    if (m_options.make_image) {
      products.image_name = image_name(m_recipe, m_lock, wheels, m_source_hash);
      products.image_id = stages.build_image(products.image_name);
    } else {
      stages.check();
    }
    finish(products, wheels);
    copy_whole_file(m_log, products.folder / log_name);
    m_last.keep(products);
  }

  void finish(const Products& products, const std::vector<AuditedWheel>& wheels) {
    std::map<std::string, std::string> hashes;
    for (const auto& wheel : wheels) {
      hashes[wheel.file.filename()] = wheel.audit.sha256;
    }
    StagedFolder staged{m_output};
    write_file(staged.path() / "provenance.json", provenance_statement(m_recipe, m_lock, m_source_hash, hashes));
    write_file(staged.path() / "wheel.lock", to_yaml(m_lock));
    if (m_options.oci_archive) {
      m_host.progress.stage("Writing the image's archive");
      write_oci_archive(Engine::untried(products.engine, m_host.store.home()), products.image_name,
                        staged.path() / oci_archive_name);
    }
    deliver(products, wheels, m_recipe, m_lock, staged, m_report);
    if (auto& image = m_report.results.image; image && m_options.oci_archive) {
      image->archive = (m_output.path() / oci_archive_name).lexically_normal();
      m_report.say("       " + image->archive);
    } else {
      m_output.discard(oci_archive_name);  // an earlier build's would pass for this one's
    }
    report_smoke(m_log, m_output.path(), wheels.front(), m_report);
  }

  const Recipe& m_recipe;
  const Lock& m_lock;
  const SourceTree& m_source;
  Host& m_host;
  const BuildOptions& m_options;
  OutputFolder& m_output;
  fs::path m_log;
  Report& m_report;
  std::string m_source_hash;
  LastBuild m_last;
  std::optional<SharedCache> m_shared;
};

}  // namespace

void build(const Recipe& recipe, const Locked& locked, Host& host, const BuildOptions& options, OutputFolder& output,
           Report& report) {
  Build{recipe, locked, host, options, output, report}.run();
}

}  // namespace cuimg
