#include "launcher/compile/events.hpp"

#include <unistd.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "foundation/process/process.hpp"

namespace cuimg {
namespace {

using Json = nlohmann::ordered_json;

void append(const fs::path& path, Json event) {
  if (event["event"] != "used" && env_var("CUIMG_LAUNCHER_UNCOUNTED")) {
    return;
  }
  event["time"] = now();
  event["call"] = getpid();
  const FileLock lock{path};
  std::ofstream{path, std::ios::app} << event.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n';
}

}  // namespace

void EventLog::start(const std::vector<std::string>& files) {
  m_files = files;
  for (const auto& file : m_files) {
    append(m_path, {{"event", "start"}, {"file", file}});
  }
}

void EventLog::step(const CompileJob& job, const Attempt& attempt) {
  append(m_path, {{"event", "step"},
                  {"file", job.file},
                  {"step", job.step()},
                  {"begin", attempt.begin},
                  {"memory", attempt.peak},
                  {"memory_of_all", attempt.peak_of_all},
                  {"stopped", attempt.end != Attempt::End::exited}});
  const std::lock_guard lock{m_mutex};
  m_busy += now() - attempt.begin;
  m_peak = std::max(m_peak, attempt.peak);
}

void EventLog::cached_step(const CompileJob& job) {
  append(m_path, {{"event", "cached-step"}, {"file", job.file}, {"step", job.step()}});
}

void EventLog::done(int status, const std::string& miss) {
  for (const auto& file : m_files) {
    append(m_path, {{"event", "done"},
                    {"file", file},
                    {"status", status},
                    {"cached", miss.empty()},
                    {"miss", miss},
                    {"begin", m_begin},
                    {"busy", m_busy / m_files.size()},
                    {"memory", m_peak}});
  }
}

void EventLog::failed(const std::vector<std::string>& argv, const std::string& said) {
  append(m_path, {{"event", "failed"}, {"folder", fs::current_path()}, {"argv", argv}, {"said", said}});
}

void EventLog::made(const std::string& file, const std::set<std::string>& outputs,
                    const std::set<std::string>& fatbins) {
  append(m_path, {{"event", "made"}, {"file", file}, {"outputs", outputs}, {"fatbins", fatbins}});
}

void EventLog::replaced(const std::string& what, const std::string& file, const std::vector<std::string>& words) {
  append(m_path, {{"event", "replaced"}, {"what", what}, {"file", file}, {"words", words}});
}

void EventLog::shortcut(const std::string& file, const std::string& doubt) {
  append(m_path, {{"event", "shortcut"}, {"file", file}, {"doubt", doubt}});
}

void EventLog::used(const std::string& key) { append(m_path, {{"event", "used"}, {"key", key}}); }

void EventLog::left(const std::string& output) { append(m_path, {{"event", "left"}, {"output", output}}); }

void EventLog::passed_through(const std::string& reason) {
  append(m_path, {{"event", "passed-through"}, {"reason", reason}});
}

}  // namespace cuimg
