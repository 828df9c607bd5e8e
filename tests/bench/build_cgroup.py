"""A cgroup (v1 or v2) that counts and limits one build, with the containers that its engine starts."""

from __future__ import annotations

import contextlib
import os
import signal
import time
from pathlib import Path

MOUNT = Path("/sys/fs/cgroup")


def own_folder(controller: str) -> Path:
    """This process's cgroup. The controller of v2 is the empty name."""
    for line in Path("/proc/self/cgroup").read_text().splitlines():
        _, controllers, path = line.split(":", 2)
        if controller in controllers.split(","):
            return MOUNT / controllers / path.lstrip("/")
    raise SystemExit(f"this system has no {controller} cgroup")


def counters(file: Path) -> dict[str, int]:
    return {name: int(value) for name, value in map(str.split, file.read_text().splitlines())}


class Cgroup:
    """The build starts in a leaf, since runc makes a container's cgroup below its own (v1) or beside it (v2)."""

    def __init__(self, *parents: Path) -> None:
        self.folders = [parent / f"cuimg-bench-{os.getpid()}" for parent in parents]
        for folder in self.folders:
            (folder / "leaf").mkdir(parents=True)

    def enter(self) -> None:
        for folder in self.folders:
            (folder / "leaf/cgroup.procs").write_text(str(os.getpid()))

    def processes(self) -> list[str]:
        found: list[str] = []
        for folder, _, _ in os.walk(self.folders[0]):
            with contextlib.suppress(OSError):  # a container's cgroup goes at any moment
                found += Path(folder, "cgroup.procs").read_text().split()
        return found

    def kill(self) -> None:
        while processes := self.processes():
            for process in processes:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(int(process), signal.SIGKILL)
            time.sleep(0.1)

    def close(self) -> None:
        self.kill()
        for top in self.folders:
            for folder, _, _ in os.walk(top, topdown=False):
                os.rmdir(folder)


class CgroupV1(Cgroup):
    def __init__(self, limit: int | None) -> None:
        super().__init__(own_folder("memory"), own_folder("cpuacct"))
        self.memory_folder, self.cpu_folder = self.folders
        if limit:
            (self.memory_folder / "memory.limit_in_bytes").write_text(str(limit))
            (self.memory_folder / "memory.swappiness").write_text("0")
        # v1 counts a kill only in the victim's cgroup, which goes with the container; this notice is the parent's.
        self.notices = os.eventfd(0, os.EFD_NONBLOCK | os.EFD_CLOEXEC)
        with (self.memory_folder / "memory.oom_control").open() as control:
            (self.memory_folder / "cgroup.event_control").write_text(f"{self.notices} {control.fileno()}")

    def cpu_seconds(self) -> float:
        return int((self.cpu_folder / "cpuacct.usage").read_text()) / 1e9

    def memory(self) -> int:
        use = counters(self.memory_folder / "memory.stat")
        return use["total_rss"] + use["total_shmem"]

    def ran_out(self) -> bool:
        try:
            return os.eventfd_read(self.notices) > 0
        except BlockingIOError:
            return False

    def close(self) -> None:
        os.close(self.notices)
        super().close()


class CgroupV2(Cgroup):
    def __init__(self, limit: int | None) -> None:
        super().__init__(own_folder("").parent)  # a cgroup with processes can give no controller to a child
        self.folder = self.folders[0]
        if limit:
            (self.folder / "memory.max").write_text(str(limit))
            (self.folder / "memory.swap.max").write_text("0")

    def cpu_seconds(self) -> float:
        return counters(self.folder / "cpu.stat")["usage_usec"] / 1e6

    def memory(self) -> int:
        use = counters(self.folder / "memory.stat")
        return use["anon"] + use["shmem"]

    def ran_out(self) -> bool:
        return counters(self.folder / "memory.events")["oom_kill"] > 0


def make_cgroup(limit: int | None) -> CgroupV1 | CgroupV2:
    return CgroupV2(limit) if (MOUNT / "cgroup.controllers").exists() else CgroupV1(limit)
