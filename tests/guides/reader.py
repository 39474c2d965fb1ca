"""Follows a guide as its reader would: saves its `yaml` blocks, and runs its `sh` blocks, in order."""

import json
import os
import re
import shutil
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
LAB_DIR = Path(os.environ.get("LAB_DIR", "/var/lib/kubewright-lab"))
OLD_VERSION, NEW_VERSION = "v1.32.3", "v1.33.4"

# All that differs between a guide's text and what is run. The lab's SSH key is put at ~/.ssh/id_ed25519.
SUBSTITUTIONS = {
    "192.0.2.": "10.213.0.",
    "node-1": "n1",
    "v1.36.2": OLD_VERSION,
    "v1.37.2": NEW_VERSION,
    "  distribution: kubeadm\n": "  distribution: kubeadm\n  artifacts: {mirror: 'http://10.213.0.1:8080'}\n",
}
BLOCK_SECONDS = 1500


class Failure(Exception):
    """The guide does not hold."""


def expect(holds: object, promise: str) -> None:
    if not holds:
        raise Failure(f"expected that {promise}")
    print(f"ok: {promise}")


def eventually(holds: Callable[[], object], promise: str, seconds: int = 180) -> None:
    deadline = time.monotonic() + seconds
    while not (seen := holds()) and time.monotonic() < deadline:
        time.sleep(1)
    expect(seen, promise)


def lab(*arguments: str) -> str:
    return subprocess.run([ROOT / "tests/lab/lab", *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout


@dataclass(frozen=True)
class Block:
    place: str
    heading: str
    language: str
    text: str


def blocks_of(guide: str) -> list[Block]:
    """Refuses a block that would not be run: one that is indented, unclosed, or in another language."""
    blocks: list[Block] = []
    heading = ""
    lines = enumerate((ROOT / f"docs/guides/{guide}.md").read_text().splitlines(keepends=True), 1)
    for number, line in lines:
        place = f"{guide}.md:{number}"
        if line.startswith("#"):
            heading = line.lstrip("#").strip()
        elif line.lstrip().startswith(("```", "~~~")):
            if line not in ("```sh\n", "```yaml\n"):
                raise Failure(f"{place}: only blocks of sh and yaml, at the start of a line, can be run")
            text = ""
            for _, inner in lines:
                if inner.rstrip() == "```":
                    break
                text += inner
            else:
                raise Failure(f"{place}: the block does not end")
            for written, real in SUBSTITUTIONS.items():
                text = text.replace(written, real)
            blocks.append(Block(place, heading, line[3:].strip(), text))
    return blocks


class Reader:
    """Has a home directory of its own, and a shell whose directory and exports last from block to block."""

    def __init__(self, program: Path, work: Path) -> None:
        self.work, self.home = work, work / "home"
        self.data = self.home / ".local/share/kubewright"
        self.directory = self.home
        self.unread: list[Block] = []
        self.service: subprocess.Popen[bytes] | None = None
        work.chmod(0o711)  # Postgres runs as another user
        (self.home / ".ssh").mkdir(parents=True)
        shutil.copy(LAB_DIR / "id_ed25519", self.home / ".ssh")
        (work / "bin").mkdir()
        shutil.copy(program, work / "bin/kubewright")
        (work / "bin/kubectl").symlink_to(LAB_DIR / f"mirror/kubeadm/{OLD_VERSION}/amd64/kubectl")
        self.environment = {"HOME": str(self.home), "PATH": f"{work}/bin:{os.environ['PATH']}"}

    def open(self, guide: str) -> None:
        self.unread = blocks_of(guide)

    def follow(self, heading: str, blocks: int | None = None) -> str:
        """Runs the next section, which must have this heading, or only so many of its blocks. Gives their output."""
        section: list[Block] = []
        while self.unread and self.unread[0].heading == heading and len(section) != blocks:
            section.append(self.unread.pop(0))
        if not section:
            raise Failure(f"the guide's next block is not under '{heading}': {self.unread[:1]}")
        return "".join(self._take(block) for block in section)

    def finish(self) -> None:
        expect(not self.unread, " ".join(["every block was run", *(block.place for block in self.unread)]))

    def _take(self, block: Block) -> str:
        print(f"\n== {block.place}, {block.heading}\n{block.text}--")
        if block.language == "yaml":
            self._save(block)
        elif block.text.splitlines()[-1].startswith("kubewright serve"):
            self._serve(block)
        else:
            return self._run(block)
        return ""

    def _save(self, block: Block) -> None:
        name = re.match(r"# (\S+\.ya?ml)\n", block.text)
        if not name:
            raise Failure(f"{block.place}: the first line does not name the file")
        (self.directory / name[1]).write_text(block.text)

    def _shell(self, script: str, output: Any) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            ["bash", "-euo", "pipefail", "-c", script],
            cwd=self.directory,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
        )

    def _run(self, block: Block) -> str:
        kept, log, began = self.work / "environment", self.work / "block.log", time.monotonic()
        with log.open("wb") as output:
            # Without the test of `$?`, a last line such as `a && b` could fail unnoticed.
            shell = self._shell(f'{block.text}[ $? = 0 ]\nenv -0 > "{kept}"', output)
        try:
            status = shell.wait(BLOCK_SECONDS)
        finally:
            shell.kill()
            print(f"{log.read_text()}-- {time.monotonic() - began:.0f} s")
        if status:
            raise Failure(f"{block.place}: a command ended with status {status}")
        self.environment = dict(entry.split("=", 1) for entry in kept.read_text().split("\0") if entry)
        self.directory = Path(self.environment["PWD"])
        return log.read_text()

    def _serve(self, block: Block) -> None:
        """The reader leaves this block running, in a terminal of its own."""
        if self.service:
            raise Failure(f"{block.place}: the service is running already")
        *before, last = block.text.splitlines()
        with (self.work / "service.log").open("ab") as output:
            self.service = service = self._shell("\n".join([*before, f"exec {last}"]), output)
        eventually(lambda: service.poll() is not None or self.status("kubewright", "healthcheck") == 0, "it starts")
        expect(service.poll() is None, "the service keeps running")

    def stop_service(self) -> None:
        if self.service:
            self.service.terminate()
            self.service.wait(120)
            self.service = None

    # The rest is how a test looks for itself, apart from the guide's commands.

    def _call(self, *command: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            command, cwd=self.directory, env=self.environment, stdin=subprocess.DEVNULL, capture_output=True, text=True
        )

    def status(self, *command: str) -> int:
        return self._call(*command).returncode

    def output(self, *command: str) -> str:
        done = self._call(*command)
        if done.returncode:
            raise Failure(f"{' '.join(command)} ended with status {done.returncode}:\n{done.stdout}{done.stderr}")
        return done.stdout

    def ask(self, *arguments: str) -> Any:
        return json.loads(self.output("kubewright", *arguments, "-o", "json"))

    def cluster(self, name: str) -> Any:
        return self.ask("get", name, "--max-age", "0")

    def conditions(self, name: str) -> dict[str, str]:
        return {it["type"]: it["status"] for it in self.cluster(name)["status"]["conditions"]}

    def expect_well(self, name: str) -> None:
        def is_well() -> bool:
            cluster = self.cluster(name)
            return (cluster["status"]["phase"], cluster["drift"]["state"]) == ("ready", "inSync")

        eventually(is_well, f"{name} is Ready and in sync", 60)


def kubectl(host: str, arguments: str) -> str:
    """Asks a controller itself, so that the answer owes nothing to Kubewright."""
    return lab("ssh", host, f"kubectl --kubeconfig /etc/kubernetes/admin.conf {arguments}").strip()


def versions(host: str) -> dict[str, str]:
    """The kubelet's version on each Node of that controller's cluster."""
    nodes = json.loads(kubectl(host, "get nodes -o json"))["items"]
    return {node["metadata"]["name"]: node["status"]["nodeInfo"]["kubeletVersion"] for node in nodes}
