"""Installed away from the checkout, from the Debian package or a git URL, Repute works."""

import json
import os
import re
import shutil
import time
from collections.abc import Callable
from pathlib import Path

from drills.kit.ground import PATIENCE, Ground
from drills.kit.machine import SHARE, Machine
from harness import CACHE, ROOT, BenchError, progress
from harness.process import output_of, wait_until
from harness.results import Figure, Table

# Inside a machine, which has a loopback of its own.
GET = "curl --silent --show-error --fail http://127.0.0.1:8080"
ADDRESS = "203.0.113.7"
PAGES = ["/", f"/ip/{ADDRESS}", "/sign-in", "/tools", "/docs/api"]
SETTINGS = "/etc/repute/repute.toml"
AS_NOBODY = "setpriv --reuid=nobody --regid=nogroup --clear-groups"


def drill(ground: Ground) -> Table:
    share = ground.folder()
    share.chmod(0o755)
    package = build_package(ground, share)
    seconds = install_from_git(ground, share)
    figures = [
        *from_package(Machine(ground, share), package),
        *from_git(Machine(ground, share)),
        Figure("Git URL: time to compile and install", seconds, " s"),
    ]
    return Table("Installed outside the checkout", figures)


def build_package(ground: Ground, share: Path) -> str:
    quickly = {"DPKG_DEB_COMPRESSOR_TYPE": "none"} if ground.short else {}
    built = output_of([ROOT / "scripts/build-deb", ground.binary, share], env=os.environ | quickly)
    shutil.copytree(ROOT / "deploy/nftables", share / "nftables")
    return str(SHARE / Path(built).name)


def install_from_git(ground: Ground, share: Path) -> float:
    """From a repository of the files as they are now, committed or not."""
    repository = CACHE / "install.git"
    shutil.rmtree(repository, ignore_errors=True)
    output_of(["git", "init", "--bare", repository])
    git = ["git", f"--git-dir={repository}", f"--work-tree={ROOT}"]
    output_of([*git, "add", "--all"], cwd=ROOT)
    # The same files make the same commit, which Cargo need not compile again.
    author = {"NAME": "drill", "EMAIL": "drill@example.org", "DATE": "2026-01-01T00:00:00Z"}
    signature = {
        f"GIT_{who}_{key}": author[key] for who in ("AUTHOR", "COMMITTER") for key in author
    }
    commit = [*git, "commit", "--no-verify", "--no-gpg-sign", "--message=Repute"]
    output_of(commit, cwd=ROOT, env=os.environ | signature)

    progress("compiling from the git URL")
    began = time.monotonic()
    install = ["cargo", "install", "--git", repository.as_uri(), "--locked", "--root", str(share)]
    install += ["--target-dir", os.environ.get("CARGO_TARGET_DIR", "target")]
    install += ["--debug"] if ground.short else []
    wrapper = compiler_wrapper(output_of([*git, "rev-parse", "HEAD"]))
    environment = os.environ | {"RUSTC_WORKSPACE_WRAPPER": str(wrapper)}
    output_of(install, cwd=ROOT, env=environment, timeout=7_200)
    return time.monotonic() - began


def compiler_wrapper(commit: str) -> Path:
    """Cargo would reuse the checkout's build of our crates, unless their wrapper is another."""
    wrapper = CACHE / f"compile-{commit}"
    wrapper.write_text('#!/bin/sh\nexec "$@"\n')
    wrapper.chmod(0o755)
    return wrapper


def from_git(machine: Machine) -> list[Figure]:
    repute = f"{AS_NOBODY} {SHARE}/bin/repute"
    machine.run("install --directory --owner nobody /tmp/home")
    start(machine, f"{repute} serve", "/tmp/home")
    key = machine.run(r"sed -n 's/.*export REPUTE_KEY=//p' /tmp/home/repute-first-start.txt")
    return serves(machine, "Git URL", repute, key)


def from_package(machine: Machine, package: str) -> list[Figure]:
    install = f"dpkg --install {package}"
    machine.run(install)
    unit = machine.run("cat /etc/systemd/system/multi-user.target.wants/repute.service")
    lines = dict(re.findall(r"^(\w+)=(.*)$", unit, re.MULTILINE))
    service = f"setpriv --reuid={lines['User']} --regid={lines['Group']} --init-groups"
    service += f" {lines['ExecStart']}"
    data = lines["WorkingDirectory"]

    # As root, and before the service has ever run: the worst moment for the files' owner.
    machine.run("repute account add ops@example.org --role enterprise --standing sensor")
    key = machine.run("repute key create ops@example.org")
    start(machine, service, data)
    figures = serves(machine, "Package", f"{AS_NOBODY} repute", key)

    def holds(name: str, script: str) -> None:
        figures.append(promise(f"Package: {name}", lambda: machine.run(script)))

    holds("root's commands leave no file of root's", f'[ -z "$(find {data} ! -user repute)" ]')
    holds("other users cannot read the settings", f"! {AS_NOBODY} cat {SETTINGS}")
    holds("the doctor finds no problem", "repute doctor >&2")
    holds("it has manual pages", "man --where repute repute-key-create")
    machine.run(f"install {SHARE}/nftables/repute-nftables /usr/local/sbin")
    units = f"/lib/systemd/system/repute.service {SHARE}/nftables/repute-nftables.*"
    holds("systemd accepts the units", f"systemd-analyze verify --recursive-errors=no {units}")

    machine.run(f"echo '# Mine' >>{SETTINGS}")
    holds("an upgrade keeps the settings", f"{install}; grep Mine {SETTINGS}")
    stop(machine)
    purge = "dpkg --purge repute; [ ! -e /usr/bin/repute ]; [ ! -e /etc/repute ]"
    holds("a purge removes program and settings", purge)
    machine.run(install)
    start(machine, service, data)
    return [*figures, score(machine, "Package: that score after a purge and a new installation")]


def start(machine: Machine, command: str, folder: str) -> None:
    machine.run(f"cd {folder}; {command} >/tmp/log 2>&1 & echo $! >/tmp/pid")
    try:
        wait_until(lambda: machine.passes(f"{GET}/readyz"), "Repute to start", PATIENCE)
    except BenchError as error:
        raise BenchError(f"{error}:\n{machine.run('cat /tmp/log')}") from error


def stop(machine: Machine) -> None:
    machine.run("kill $(cat /tmp/pid)")
    wait_until(lambda: machine.passes("grep stopped /tmp/log"), "Repute to stop", PATIENCE)


def serves(machine: Machine, label: str, repute: str, key: str) -> list[Figure]:
    machine.run(f"REPUTE_KEY={key} {repute} report {ADDRESS} --categories ssh")
    pages = [machine.run(GET + path) for path in PAGES]
    linked = r'(?:src|href)="(/[^"?]+\.(?:css|js|svg))[?"]'
    assets = {path for page in pages for path in re.findall(linked, page)}
    served = sum(machine.passes(GET + path) for path in assets)
    return [
        score(machine, f"{label}: score after a sensor's report"),
        Figure(
            f"{label}: styles, scripts and images served",
            served,
            at_least=max(len(assets), 1),
            note=f"for {len(pages)} pages",
        ),
    ]


def score(machine: Machine, name: str) -> Figure:
    check = json.loads(machine.run(f"{GET}/api/v2/check-public?ip={ADDRESS}"))
    return Figure(name, check["data"]["abuseConfidencePercentage"], at_least=50)


def promise(name: str, attempt: Callable[[], object]) -> Figure:
    """1 if it holds."""
    try:
        attempt()
    except BenchError as error:
        progress(str(error))
        return Figure(name, 0, at_least=1)
    return Figure(name, 1, at_least=1)
