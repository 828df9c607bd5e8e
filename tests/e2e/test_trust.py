"""What a user types stays text, and what a user keeps secret stays on the host."""

import ast
import base64
import hashlib
import io
import json
import re
import shlex
import shutil
import subprocess
import zipfile

import pytest
from lab import CUIMG, EXAMPLE, PROJECTS, SLIM, commit, server, set_keys
from test_lock import add_release

ODD = [
    """a "b" 'c' $(id) ${HOME} `id` \\ \\n <<EOF # é \\""",
    "${{ github.token }} ${A:-b} $$ %j @cells@ {} {0}",
    " \u00a0\u2028\u0085 ",
    "--mount=type=secret,id=a",
]
MARK = "z_q$(z_q)"
LINES = "cat >said <<'EOF'\n#SBATCH --exclusive\n\nFROM scratch\n# escape=`\nRUN a \\\n\tb\r\nEOF\n"


def with_value(keys, path, value):
    first, _, rest = path.partition(".")
    return {**keys, first: with_value(keys.get(first, {}), rest, value) if rest else value}


def instructions_of(dockerfile, joined=True):
    return [text.replace("\\\n", "") if joined else text for text in re.split(r"(?<!\\)\n", dockerfile)]


PLAIN = {"name": "a", "base": SLIM, "archs": [9.0], "source": {"git": "https://git.test/a"}}
PLAIN["downloads"] = {"url": "https://files.test/a", "to": "a"}
NAMES = "name base runtime python torch archs jobs ignore packages.system packages.runtime smoke.import"


@pytest.mark.parametrize("key", NAMES.split())
def test_a_name_is_refused_with_any_syntax_in_it(bare_lab, tmp_path, key):
    for syntax in (MARK, "a'b", 'a"b', "a;b", "a<<EOF", "a\nRUN x=`b`"):
        set_keys(tmp_path, **with_value(PLAIN, key, syntax))
        assert bare_lab.cuimg(tmp_path, "render", "recipe.yaml", "--offline").first["id"] == "invalid-recipe"


@pytest.mark.parametrize("key", ["source.git", "source.ref", "downloads.url", "downloads.to", "packages.pip"])
def test_a_word_is_one_word_to_the_printed_dockerfiles_shell(bare_lab, tmp_path, key):
    value = {"packages.pip": "a;", "source.git": "https://git.test/", "downloads.url": "https://files.test/"}
    value = value.get(key, "") + MARK + "'\"`z_q`;z_q<<EOF&"
    set_keys(tmp_path, **with_value(PLAIN, key, value))
    dockerfile = bare_lab.cuimg(tmp_path, "render", "recipe.yaml", "--offline").report["dockerfile"]
    holders = [text for text in instructions_of(dockerfile) if "z_q" in text]
    assert holders
    for text in holders:
        assert text.startswith("RUN ")
        assert "z_q" not in re.sub(
            r"""('[^']*')|\\.|"(?:\\.|[^"\\])*\"""", lambda found: "" if found[1] else found[0], text
        )
        assert any(value in word or json.dumps(value)[1:-1] in word for word in shlex.split(text))
    set_keys(tmp_path, **with_value(PLAIN, key, value + "\nRUN z_q"))
    assert bare_lab.cuimg(tmp_path, "render", "recipe.yaml", "--offline").first["id"] == "invalid-recipe"


def test_the_engine_takes_a_printed_dockerfiles_text_unchanged(lab, example, tmp_path):
    """The instructions that hold `env`, `subdir` and `build`, on an image that needs no download."""
    env = {f"ODD{number}": value for number, value in enumerate(ODD)}
    subdir = ODD[0] + ODD[1]
    set_keys(tmp_path, **with_value(PLAIN, "source.subdir", subdir), env=env, build=LINES)
    instructions = instructions_of(
        lab.cuimg(tmp_path, "render", "recipe.yaml", "--offline").report["dockerfile"], joined=False
    )
    chosen = [text for text in instructions if re.match(r"ENV ODD0|RUN .*>/cuimg/plan.json", text, re.DOTALL)]
    stages = [f"FROM {example.report['image']['name']}", "RUN mkdir /cuimg", *chosen, "RUN env -0 >/cuimg/env"]
    (tmp_path / "Dockerfile").write_text("\n".join([*stages, "FROM scratch", "COPY --from=0 /cuimg /"]))
    lab.run("buildah", "build", "--runtime=runc", "--network=none", f"--output={tmp_path}/out", tmp_path)
    plan = json.loads((tmp_path / "out/plan.json").read_text())
    assert (plan["projects"][0]["build"], plan["subdir"]) == (LINES, subdir)
    assert {f"{name}={value}" for name, value in env.items()} <= set((tmp_path / "out/env").read_text().split("\0"))


@pytest.mark.long
def test_no_value_of_a_recipe_enters_a_job(lab, tmp_path):
    lab.project(EXAMPLE, tmp_path, env={"A": MARK}, matrix={"env": [{"B": MARK + ODD[0] + ODD[1]}]})
    (tmp_path / "get.sh").write_text("")
    night = ["recipe.yaml", "--to=index", "--allow-unverified"]
    assert lab.cuimg(tmp_path, "workflow", *night, "--setup=get.sh", "-o", "nightly.yml").code == 0
    planned = lab.cuimg(tmp_path, "slurm", *night, "--no-submit", "-o", "night")
    assert [cell["state"] for cell in planned.report["cells"]] == ["planned"], planned
    for job in (tmp_path / "nightly.yml", *(tmp_path / "night/_slurm").glob("*.sh")):
        assert not re.search(r"z_q\$|\$\(id\)|\{\{ github.token|%j", job.read_text())


def contents(data):
    """These bytes, and those of all that they hold as an archive."""
    yield data
    if data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            yield from (archive.read(name) for name in archive.namelist())


@pytest.mark.long
def test_text_arrives_in_a_build_and_no_credential_does(lab, tmp_path):
    site = tmp_path / "site"
    add_release(site / "private", "0.9")
    subdir = 'it\'s $(a) "b" <<EOF'
    shutil.copytree(PROJECTS / "inspector", site / "private/project" / subdir)
    commit(site / "private/project")
    (site / "private/a.h").write_text("by netrc")
    (site / "b.h").write_text("by proxy")
    env = {f"ODD{number}": value for number, value in enumerate(ODD)}
    with server("web_server.py", site) as web:
        secret, host = web["password"], f"127.0.0.1:{web['port']}"
        login = f"http://{web['user']}:{secret}@{host}"
        (tmp_path / ".netrc").write_text(f"machine 127.0.0.1 login {web['user']} password {secret}\n")
        folder = lab.project(
            PROJECTS / "inspector",
            tmp_path / "recipe",
            source={"git": f"{login}/private/project/.git", "subdir": subdir},
            downloads=[
                {"url": f"http://{host}/private/a.h", "to": f"{subdir}/{MARK}"},
                {"url": f"http://files.test/b.h?token={secret}", "to": "b.h"},
            ],
            packages={"pip": ["cuimg-test-helper==0.9"]},
            env=env,
            build=LINES + "od -An -tx1 -w999 said; grep -r :// /src/.git/config || true; pip wheel --no-deps .",
        )
        host_env = {"PIP_EXTRA_INDEX_URL": f"{login}/private/simple"}
        host_env |= {"HOME": str(tmp_path), "http_proxy": login, "no_proxy": "127.0.0.1", "GITHUB_TOKEN": secret}
        result = lab.build(folder, "-v", env=host_env)
        shell = [CUIMG, "shell", "recipe.yaml", "--", "env"]
        shown = subprocess.check_output(shell, cwd=folder, env=lab.env | host_env, text=True)
        rendered = lab.cuimg(folder, "render", "recipe.yaml", env=host_env)
    assert "proxy-authorization" in (site / "requests.log").read_text()

    seen = ast.literal_eval(zipfile.ZipFile(result.wheel).read("seen/__init__.py").decode())
    assert {name: seen["env"][name] for name in env} == env
    assert MARK in seen["files"]
    assert LINES.split("\n", 1)[1].removesuffix("EOF\n").encode().hex(" ") in result.progress
    assert all(f"{name}={value}\n" in shown for name, value in env.items())

    image = result.report["image"]["name"]
    written = [folder / "recipe.lock", *(file for file in (folder / "dist").rglob("*") if file.is_file())]
    data = [part for file in written for part in contents(file.read_bytes())]
    data += [(run.progress + json.dumps(run.report)).encode() for run in (result, rendered)]
    data += [shown.encode(), lab.run("buildah", "inspect", image).encode()]
    forms = [secret.encode(), base64.b64encode(f"{web['user']}:{secret}".encode())]
    assert not [form for form in forms for part in data if form in part]
    assert lab.in_image(image, f"grep -rls {secret} /etc /root /run /tmp /var /usr/share/cuimg /opt || true") == ""
    lab.run("buildah", "rmi", image)


@pytest.mark.parametrize("fault", ["404", "401", "503 Retry-After: 999", "wrong", "offline"])
def test_a_failed_download_shows_no_credential(bare_lab, tmp_path, fault):
    (tmp_path / "a").write_text(fault)
    (tmp_path / "faults").write_text(f"/a {fault}\n" * 2)
    with server("web_server.py", tmp_path) as web:
        url = f"http://me:{web['password']}@127.0.0.1:{web['port']}/a?token={web['password']}"
        source = {"url": url, "sha256": hashlib.sha256(b"other").hexdigest()}
        set_keys(tmp_path, name="a", base=SLIM, archs=[9.0], source=source)
        result = bare_lab.cuimg(tmp_path, "build", "recipe.yaml", "-v", *["--offline"] * (fault == "offline"))
    assert "127.0.0.1" in result.first["message"]
    assert web["password"] not in result.progress + (tmp_path / "dist/report.json").read_text()


def test_a_link_that_the_project_leaves_leads_to_no_file_of_the_host(lab, tmp_path):
    private = tmp_path / "private.json"
    private.write_text(json.dumps([{"id": "wheel-not-repaired", "message": MARK, "fix": ""}]))
    folder = lab.project(EXAMPLE, tmp_path / "project")
    with (folder / "setup.py").open("a") as setup:
        setup.write(f"\nimport os; os.system('ln -sf {private} /out/warnings.json')\n")
    assert MARK not in json.dumps(lab.build(folder, "--no-image").report)
