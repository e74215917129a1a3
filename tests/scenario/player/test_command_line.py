"""What all commands share: help, language, JSON, the terminal, and the generated manuals."""

import os
import re
import shlex
import subprocess
import sys

import pytest
from support import CHECKOUT
from support.account_server import AccountServer
from support.terminal import on_terminal
from support.trees import game, noise

PROGRAMS = ["outrider-cli", "outrider-publish"]
CYRILLIC = re.compile("[а-я]")


@pytest.mark.parametrize("program", [*PROGRAMS, "outrider"])
def test_version_and_help_need_nothing(machine, program):
    assert re.fullmatch(rf"{program} \d+\.\d+\.\d+\n", machine.run(program, "--version").stdout)
    assert machine.run(program, "--help").stdout.startswith(f"Usage: {program} ")
    for env in ({"LANGUAGE": "ru"}, {"LANG": "ru_RU.UTF-8"}):
        assert machine.run(program, "--help", env=env).stdout.startswith("Использование:")


@pytest.mark.parametrize("program", PROGRAMS)
def test_the_tables_are_consistent(machine, program):
    table = machine.run(program, "--help", "--json", env={"LANGUAGE": "ru"}).last
    takes_value = {}
    for command in [table, *table["commands"]]:
        assert command["examples"], command["name"]
        assert CYRILLIC.search(command["summary"]), command["name"]
        for option in command["options"]:
            takes = option["value"] is not None
            assert takes_value.setdefault(option["name"], takes) == takes, option["name"]


@pytest.mark.parametrize("program", PROGRAMS)
def test_the_examples_name_real_commands_and_options(machine, program):
    table = machine.run(program, "--help", "--json").last
    for command in [table, *table["commands"]]:
        for line in re.findall(rf"{program} ([^|>\n]*)", command["examples"].replace("\\\n", "")):
            usage = machine.run(program, "--help", *shlex.split(line.replace("--json", ""))).stdout
            assert "COMMAND" not in usage.split("\n")[0], line


def test_a_wrong_command_line_is_one_message(machine):
    plain = machine.run("outrider-cli", "udpate", expect=2)
    assert plain.stdout == ""
    assert plain.stderr == "outrider-cli: There is no command “udpate”. Did you mean “update”?\n"
    [line] = machine.run("outrider-cli", "обнови", "--json", expect=2).lines
    assert (line["type"], line["code"], line["exit"]) == ("error", "usage", 2)
    assert "обнови" in line["message"]
    assert "\033" not in machine.run("outrider-cli", "\033[2J", expect=2).stderr
    assert "Commands:" in machine.run("outrider-cli", expect=2).stderr


def test_progress_suits_its_reader(studio, new_player):
    studio.push(game("1", {"data": noise(1_500_000)}), "1")
    slowly = ["update", "--limit-rate", "1M"]
    script, log = new_player().start(*slowly), new_player().start(*slowly, json=False)

    shown = on_terminal(new_player(), *slowly)

    assert re.search(r"\rDownloading [█░]{20} \d+%  [\d.]+ [kM]B/s", shown)
    assert all("░" not in line.rstrip("\r").split("\r")[-1] for line in shown.split("\n"))
    assert "\r" not in log.wait().stderr
    lines = script.wait().lines
    assert lines[-1]["type"] == "result"
    done = [line["done"] for line in lines if line.get("phase") == "download"]
    assert done and done == sorted(done)


def test_only_a_terminal_is_asked_for_the_password(bare_studio, nginx, player, cleanup):
    accounts = cleanup.enter_context(AccountServer())
    accounts.add("a@example.com", "пароль 1")
    bare_studio.init(nginx.url, account_url=accounts.url)
    bare_studio.push(game("1"), "1")
    login = ["login", "--user", "a@example.com"]

    assert "--password-stdin" in player.run(*login, stdin="пароль 1\n", expect=2)["message"]
    player.run(*login, "--password-stdin", stdin="", expect=2)
    player.run(*login, "--password-stdin", stdin="\ufeffпароль 1\r\n")
    assert "пароль" not in on_terminal(player, *login, answers=[("Password", "пароль 1")])


def test_the_reference_is_current(programs, tmp_path):
    paths = [programs.paths[name] for name in [*PROGRAMS, "outrider"]]
    fresh = tmp_path / "commands.md"
    subprocess.run(
        [sys.executable, CHECKOUT / "tools/manual.py", "markdown", fresh, *paths], check=True
    )
    assert fresh.read_text() == (CHECKOUT / "docs/commands.md").read_text(), "run ./dev docs"


def test_man_pages_and_completion(programs, tmp_path):
    (tmp_path / "bin").mkdir()
    for name in PROGRAMS:
        (tmp_path / "bin" / name).symlink_to(programs.paths[name])
    subprocess.run(
        [sys.executable, CHECKOUT / "tools/manual.py", "install", "bin", "share"],
        env=os.environ | {"MESON_INSTALL_DESTDIR_PREFIX": str(tmp_path)},
        check=True,
    )
    for page, says in {
        "man1/outrider-publish.1": "--mandatory",
        "ru/man1/outrider-cli.1": "Готово",
    }.items():
        shown = subprocess.run(
            ["man", "--warnings", "-l", tmp_path / "share/man" / page],
            env={"LANG": "C.UTF-8", "PATH": os.environ["PATH"]},
            capture_output=True,
            text=True,
        )
        assert says in shown.stdout and shown.stderr == ""

    def complete(line):
        words = line.split(" ")
        script = (
            f"source {tmp_path}/share/bash-completion/completions/{words[0]}\n"
            f"COMP_WORDS=({shlex.join(words)}) COMP_CWORD={len(words) - 1}\n"
            f"_{words[0].replace('-', '_')} {shlex.join([words[0], words[-1], words[-2]])}\n"
            'echo "${COMPREPLY[@]}"'
        )
        return set(subprocess.check_output(["bash", "-c", script], text=True).split())

    assert complete("outrider-cli --dir play log") == {"login", "logout"}
    assert complete("outrider-cli update --d") == {"--dir", "--download-only", "--dry-run"}
    assert complete("outrider-cli update --version ") == set()
    assert "revoke" in complete("outrider-publish key ")


@pytest.mark.parametrize("json", [True, False])
@pytest.mark.parametrize("command", ["status", "--help"])
def test_output_that_is_lost_to_a_full_disk_is_a_failure(studio, player, command, json):
    words = ["--profile", player.profile, *["--json"] * json, command]
    to_full_disk = ["sh", "-c", '"$@" >/dev/full; echo "exit $?"', "sh"]
    result = player.machine.run("outrider-cli", *words, wrapper=to_full_disk)
    assert result.stdout == "exit 6\n" and "could not be written" in result.stderr


def test_a_reader_that_has_gone_away_is_no_failure(studio, player):
    reader, writer = os.pipe()
    os.close(reader)
    command = [*player.machine.programs.command("outrider-cli"), "--profile", player.profile]
    result = subprocess.run([*command, "status"], env=player.machine.env, stdout=writer)
    os.close(writer)
    assert result.returncode == 0


def test_dot_dot_leaves_a_linked_working_folder_as_it_does_for_ls(studio, player, tmp_path):
    studio.push(game("1"), "1")
    real, link = tmp_path / "drive/tools", tmp_path / "tools"
    real.mkdir(parents=True)
    link.symlink_to(real)
    for command in (["update"], ["report", "../report.txt"], ["move", "../moved"]):
        words = ["--profile", player.profile, "--dir", "../game", *command]
        player.machine.run("outrider-cli", *words, cwd=link, env={"PWD": link})
    assert {"moved", "report.txt"} <= {path.name for path in real.parent.iterdir()}


def test_a_relative_path_is_refused_in_a_folder_that_is_gone(studio, player, tmp_path):
    gone = tmp_path / "gone"
    gone.mkdir()
    leave = ["sh", "-c", 'rmdir "$0" && exec "$@"', gone]
    words = ["--profile", player.profile, "--dir", "game", "status"]
    result = player.machine.run("outrider-cli", *words, cwd=gone, wrapper=leave, expect=2)
    assert "no longer exists" in result.stderr


def test_a_folder_whose_name_is_not_utf8_is_remembered(studio, player, tmp_path):
    studio.push(game("1"), "1")
    words = ["outrider-cli", "--profile", player.profile, "--json"]
    player.machine.run(*words, "update")
    player.machine.run(*words, "move", tmp_path / os.fsdecode("Игры".encode("koi8-r")))
    assert player.machine.run(*words, "status")["version"] == "1"
