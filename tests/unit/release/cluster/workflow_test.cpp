#include "release/cluster/workflow.hpp"

#include <tuple>

#include "support/support.hpp"

namespace cuimg {
namespace {

using Catch::Contains;

// A repository with a recipe of two cells, as the working folder.
class InRepository {
public:
  InRepository() {
    fs::current_path(m_folder.path());
    write_file(
        "recipe.yaml",
        "name: demo\nbase: debian12-cuda13.0\nsource: {path: .}\narchs: [9.0]\nmatrix: {python: [3.11, 3.12]}\n");
    write_file("ci/get-cuimg.sh", "");
  }
  ~InRepository() { fs::current_path(m_before); }

  WorkflowOptions options{.nightly = {.recipes = {"recipe.yaml"}, .target = "s3://bucket/wheels"},
                          .setup = "ci/get-cuimg.sh",
                          .gpu_runner = "self-hosted, gpu"};

  [[nodiscard]] std::string refusal() const {
    const auto error = test::error_of([&] { std::ignore = render_workflow(options); });
    CHECK(error.code() == ExitCode::bad_input);
    return error.finding().id + ": " + error.finding().message;
  }

private:
  fs::path m_before = fs::current_path();
  TempDir m_folder;
};

TEST_CASE_METHOD(InRepository, "the workflow for S3, with shards and images") {
  options.nightly.images = "oci://ghcr.io/team";
  options.nightly.shards = "3";
  options.nightly.shared_cache = "s3://bucket/cache";
  test::check_golden("tests/unit/release/cluster/nightly.yml", render_workflow(options));
}

TEST_CASE_METHOD(InRepository, "a scheme may be in any letter case") {
  options.nightly.target = "Pages://Wheels";
  options.nightly.shared_cache = "S3://bucket/cache";
  CHECK_THAT(render_workflow(options), Contains("refs/heads/Wheels") && Contains("AWS_ACCESS_KEY_ID"));
}

TEST_CASE_METHOD(InRepository, "text that GitHub or YAML would read as its own is refused wherever it is given") {
  auto& nightly = options.nightly;
  auto* field = GENERATE_REF(&nightly.target, &nightly.shared_cache, &nightly.engine, &nightly.images, &nightly.keep,
                             &options.schedule, &options.runner, &options.gpu_runner);
  *field = GENERATE(as<std::string>{}, "a${{ secrets.KEY }}", "a\n- run: b", "a\rb", "a\u2028b", "a\u0085b", "a\xff");
  CHECK_THAT(refusal(), Catch::StartsWith("bad-usage"));
}

TEST_CASE_METHOD(InRepository, "what would fail only in a job is refused at once") {
  const auto change = GENERATE(table<std::function<void(WorkflowOptions&)>, std::string>({
      {[](auto& given) { given.nightly.recipes = {}; }, "no recipe"},
      {[](auto& given) { given.nightly.recipes = {fs::absolute("recipe.yaml")}; }, "not a file in this folder"},
      {[](auto& given) { given.nightly.target = "oci://registry.example.org/a"; }, "registry"},
      {[](auto& given) { given.nightly.target = "https://me:secret@example.org/"; },
       "credentials in https://example.org/"},
      {[](auto& given) { given.nightly.target = "pages://a b"; }, "--to cannot be"},
      {[](auto& given) { given.nightly.shards = "2"; }, "shared cache"},
      {[](auto& given) { given.nightly.shards = "0"; }, "--shards"},
      {[](auto& given) { given.gpu_runner = ""; }, "without a smoke test"},
      {[](auto& given) { given.setup = ""; }, "--setup"},
      {[](auto& given) { given.schedule = "daily"; }, "--schedule"},
  }));
  std::get<0>(change)(options);
  CHECK_THAT(refusal(), Contains(std::get<1>(change)));
}

TEST_CASE_METHOD(InRepository, "a matrix of jobs stays within GitHub's limit") {
  options.nightly.shared_cache = "/cache";
  options.nightly.shards = "129";
  CHECK_THAT(refusal(), Contains("limit-exceeded") && Contains("258 jobs"));
  options.nightly.shards = "128";
  CHECK_THAT(render_workflow(options), Contains("127,128]"));
}

TEST_CASE_METHOD(InRepository, "only cuimg's own workflow is replaced") {
  const auto workflow = render_workflow(options);
  save_workflow(workflow, "ours.yml");
  options.schedule = "5 4 * * *";
  save_workflow(render_workflow(options), "ours.yml");
  CHECK(read_file("ours.yml") == render_workflow(options));
  CHECK(read_file("ours.yml") != workflow);
  for (const auto& theirs : {std::string{"name: tests\n"}, workflow + "# edited\n"}) {
    write_file("theirs.yml", theirs);
    CHECK(test::error_of([&] { save_workflow(workflow, "theirs.yml"); }).finding().id == "file-exists");
    CHECK(read_file("theirs.yml") == theirs);
  }
}

}  // namespace
}  // namespace cuimg
