"""What progress looks like, on a terminal and off one."""

import re
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from lab import CUIMG, EXAMPLE, PROJECTS
from terminal import on_terminal

BAR = r"\[[# ]{12}\] "
COLOUR = r"\x1b\[\d+m"


class Trickle(BaseHTTPRequestHandler):
    """Slowly sends a file that is no archive. It tells the size, unless the path says not to."""

    def do_GET(self):
        self.send_response(200)
        if "unsized" not in self.path:
            self.send_header("Content-Length", str(8 << 16))
        self.end_headers()
        for _ in range(8):
            time.sleep(0.05)
            self.wfile.write(b"\xff" * (1 << 16))


@pytest.fixture(scope="module")
def slow():
    with HTTPServer(("127.0.0.1", 0), Trickle) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def screen(lab, folder, *arguments, **variables):
    with on_terminal(
        [CUIMG, *arguments], {**lab.env, "TERM": "xterm", "NO_COLOR": "", **variables}, folder
    ) as terminal:
        return terminal.read()


@pytest.fixture
def download(bare_lab, slow, tmp_path):
    def shown(*flags, name="project.tar.gz", **variables):
        return screen(bare_lab, tmp_path, "init", f"{slow}/{name}", *flags, CUIMG_HOME=str(tmp_path), **variables)

    return shown


def test_a_download_has_a_bar_with_speed_and_time_left(download):
    shown = download()
    assert re.search(rf"\r\x1b\[K +{BAR}.*B at .*B/s, \d+:\d\d left  0/1 project.tar.gz", shown)
    assert re.search(rf"{COLOUR}.*error: ", shown)


def test_a_download_of_unknown_size_has_a_speed_alone(download):
    shown = download(name="unsized.tar.gz")
    assert "B/s" in shown
    assert not re.search(rf"{BAR}|\d left", shown)


def test_no_color_keeps_the_bar(download):
    shown = download(NO_COLOR="1")
    assert re.search(BAR, shown)
    assert not re.search(COLOUR, shown)


def test_quiet_leaves_the_error_alone(download):
    assert "error: " in download("-q").splitlines()[0]


def test_a_pipe_and_a_dumb_terminal_get_plain_lines(bare_lab, download, slow, tmp_path):
    env = {**bare_lab.env, "CUIMG_HOME": str(tmp_path / "other")}
    piped = subprocess.run([CUIMG, "init", f"{slow}/project.tar.gz"], cwd=tmp_path, env=env, capture_output=True)
    for shown in piped.stderr.decode(), download(TERM="dumb").replace("\r\n", "\n"):
        assert "downloaded project.tar.gz" in shown
        assert not re.search(rf"[\x1b\r]|{BAR}", shown)


def test_a_compile_has_a_bar_and_verbose_adds_the_tools_output(lab, example, tmp_path):
    lab.build(lab.project(EXAMPLE, tmp_path, name="with-bar"), "--no-image")  # which leaves the number of its files
    shown = screen(lab, tmp_path, "build", "recipe.yaml", "--no-cache", "--no-image", "-v")
    assert re.search(rf"{BAR}0 of 1 done, [\d.]+ GiB.*  saxpy.cu", shown)
    assert "running bdist_wheel" in shown
    assert not re.search(rf"running bdist_wheel|{BAR}", example.progress)


@pytest.mark.long
def test_a_first_compile_takes_its_bar_from_the_build_tool(lab, tmp_path):
    rules = "rule cu\n  command = nvcc -c $in -o $out\n" + "".join(f"build {n}.o: cu {n}.cu\n" for n in range(6))
    build = "ninja -j1 && false"
    folder = lab.project(PROJECTS / "inspector", tmp_path, name="counted", build=build, packages={"pip": ["ninja"]})
    (folder / "build.ninja").write_text(rules)
    for number in range(6):
        (folder / f"{number}.cu").write_text(f"__global__ void kernel{number}() {{}}\n")
    shown = screen(lab, folder, "build", "recipe.yaml", **lab.home_with_no_compiles(tmp_path.with_name("first")))
    assert re.search(r"\[#+ +\] \d done, [\d.]+/min, [\d.]+ GiB, 0:\d\d left  \d.cu", shown)
