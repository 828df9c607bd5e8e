#include "container/plan/stages.hpp"

#include <re2/re2.h>

#include "container/backend/dating.hpp"
#include "container/plan/parts.hpp"
#include "container/plan/printer.hpp"
#include "support/sample_lock.hpp"
#include "support/support.hpp"

using namespace cuimg;
using Catch::Contains;

namespace {

const Recipe planned{.name = "ext",
                     .archs = parse_archs("8.0 9.0a 12.0+PTX"),
                     .env = {{"FLAGS", R"sh(-DA="$(b)" \)sh"}},
                     .smoke_imports = {"ext", "ext._C"}};

// The digests of cuimg's own scripts change with every edit of those.
void check_plan(const std::string& name, std::string dockerfile) {
  RE2::GlobalReplace(&dockerfile, R"((SCRIPTS=|/compiler-|cuda13\.0:)[0-9a-f]+)", R"(\1DIGEST)");
  test::check_golden("tests/unit/container/plan/" + name + ".Dockerfile", dockerfile);
}

std::vector<std::string> shared_images(const Recipe& recipe, const Lock& lock) {
  std::vector<std::string> images;
  std::ranges::transform(split_build(recipe, lock, true).shared, std::back_inserter(images), &SharedStage::image);
  return images;
}

}  // namespace

TEST_CASE("the Dockerfile on a registry's images") {
  check_plan("registry", context_dockerfile(planned, test::sample_lock()));
}

TEST_CASE("the Dockerfile on one image of the dnf family, with its own Python") {
  auto lock = test::sample_lock();
  lock.runtime.reset();
  lock.base.facts = base_facts("nvidia/cuda:12.8.1-devel-rockylinux9");
  lock.packages = {{pin_set::system, {.pins = {test::pin("cmake", "3.26-2.el9", ".rpm")}}}};
  check_plan("own-python", context_dockerfile(planned, lock));
}

TEST_CASE("the Dockerfiles of an assembled base, and on it") {
  Lock lock{.recipe = sha256("recipe"), .base = {base_facts("debian12-cuda13.0")}, .source_name = "path ."};
  lock.packages[pin_set::base_system_devel].pins = {test::pin("g++", "12", ".deb")};
  lock.packages[pin_set::python].pins = {test::pin("python", "3.12.1", ".conda")};
  check_plan("base", print_dockerfile(base_stages(lock)));
  check_plan("assembled", context_dockerfile(planned, lock));
}

TEST_CASE("large wheels are installed in layers of their own, the largest first") {
  auto lock = test::sample_lock();
  lock.packages[pin_set::sysroot].pins = {test::pin("sysroot_linux-64", "2.28", ".conda")};
  auto& wheels = lock.packages[pin_set::torch].pins = {};
  for (const auto& [name, mebibytes] : {std::pair{"sympy", 6},
                                        {"nvidia-nccl", 250},
                                        {"torch", 900},
                                        {"triton", 200},
                                        {"nvidia-cudnn", 300},
                                        {"nvidia-cufft", 220},
                                        {"nvidia-cublas", 400}}) {
    wheels.emplace_back(test::pin(name, "1", ".whl")).size = static_cast<std::uint64_t>(mebibytes) << 20;
  }
  check_plan("large-torch", print_dockerfile({python_stage(planned, lock), compile_stages(planned, lock).front()}));
}

TEST_CASE("for BuildKit, the steps of the image date their own files") {
  check_plan("dated",
             print_dockerfile(with_dated_files(split_build(planned, test::sample_lock(), false).image, "image")));
}

TEST_CASE("the compile is a job on the toolchain's image, with the plan's environment") {
  const auto parts = split_build(planned, test::sample_lock(), true);
  CHECK(parts.compile.image == parts.shared.at(1).image);
  CHECK(parts.compile.image_mounts == Settings{{parts.shared.at(0).image, "/opt/python"}});
  CHECK(parts.compile.environment.back() == Settings::value_type{"FLAGS", planned.env.at("FLAGS")});
  CHECK(parts.compile.command ==
        "PYTHONPYCACHEPREFIX=/opt/bytecode /opt/python/bin/python3 -B /cuimg/builder compile.main");
  CHECK_THAT(print_dockerfile(parts.image), !Contains("compile.main") && Contains("from=" + parts.compile.image));
}

TEST_CASE("with no image to keep, one step installs the wheel and checks it") {
  check_plan("check", print_dockerfile(split_build(planned, test::sample_lock(), true).check));
}

TEST_CASE("an engine that mounts no image gets a copy of Python") {
  const auto parts = split_build(planned, test::sample_lock(), false);
  CHECK(parts.compile.image_mounts.empty());
  CHECK(parts.compile.image == parts.shared.back().image);
  CHECK_THAT(print_dockerfile(parts.shared.back().stages),
             Contains("COPY --from=" + parts.shared.front().image + " /opt/python"));
}

TEST_CASE("a shared stage is made again when its own pins move, and for nothing else") {
  auto lock = test::sample_lock();
  const auto before = shared_images(planned, lock);
  lock.source.time += 1;
  CHECK(shared_images({.name = "other", .archs = parse_archs("7.5")}, lock) == before);

  lock.packages[pin_set::build].pins.push_back(test::pin("cython", "3", ".whl"));
  const auto after = shared_images(planned, lock);
  CHECK(after.at(0) == before.at(0));
  CHECK(after.at(1) != before.at(1));
  CHECK(after.at(2) == before.at(2));
}
