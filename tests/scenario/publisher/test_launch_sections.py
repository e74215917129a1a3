"""[launch] and [prerequisite] in the project file, and their inheritance."""

from support.launching import OPTIONS, RUNTIME, push_with, runs, with_editor, with_runtime
from support.publishing import PLATFORMS, write_builds
from support.trees import Exe, read_tree

TREE = with_runtime() | with_editor("1")
SECTIONS = OPTIONS + RUNTIME
HEAD = "[project]\nrepository = repo\nkeys = keys\nchannel = stable\n" + PLATFORMS


def recipe(result, index=0):
    return result["recipes"][index]["recipe"]


def test_a_section_may_be_for_one_platform(studio, player):
    studio.project.write_text(HEAD + """
        [launch safe]
        name = Safe mode
        arg = -opengl
        [launch safe windows-x86_64]
        arg = -d3d11
        [prerequisite runtime windows-x86_64]
        exec = Game.exe
    """)
    write_builds(studio, "1", TREE)
    windows = recipe(studio.run("release", "1"))
    assert windows["[launch safe] name"] == ["Safe mode"]
    assert windows["[launch safe] arg"] == ["-d3d11"]
    assert windows["[prerequisite runtime] exec"] == ["Game.exe"]
    assert not player.run("play", "--option", "safe").notices
    assert runs(player) == ["game 1|game|-opengl"]


def test_they_are_inherited_until_a_project_file_states_its_own(studio):
    stated = recipe(push_with(studio, SECTIONS + "elevate = true\n", TREE, "1"))
    assert recipe(studio.push(TREE | {"a": "2"}, "2")) == stated
    assert not studio.push(TREE, "1")["changed"]

    studio.project.write_text("[project]\n" + RUNTIME)
    changed = studio.push(TREE, "3")["recipes"][0]
    assert changed["removed"] == {"[prerequisite runtime] elevate": ["true"]}
    studio.project.unlink()
    assert recipe(studio.push(TREE, "4", "--fresh")) == {"exec": ["game.sh"]}


def test_those_of_a_private_channel_stay_there(studio):
    studio.sign("private create", "--channel", "qa")
    stated = recipe(push_with(studio, SECTIONS, TREE, "1", channel="qa"))
    assert recipe(studio.push(TREE | {"a": "2"}, "2", channel="qa")) == stated
    public = studio.push(TREE, "3")
    assert recipe(public) == {"exec": ["game.sh"]} and "qa" in public.notices["private-sections"]


def test_they_are_read_as_people_write_them(studio):
    clean = recipe(push_with(studio, SECTIONS, TREE, "1"))
    typed = (SECTIONS.replace("[launch safe]", '[ Launch  "Safe" ] ; for old cards')
             .replace("name[ru]", "Name[ru_RU]").replace("0, 38", "0\nsuccess = 38;")
             .replace("\n", "\r\n"))
    assert recipe(push_with(studio, typed, TREE, "1")) == clean
    windows = SECTIONS.replace("tools/", ".\\tools\\").replace("redist/", "redist\\")
    push_with(studio, windows, TREE, "1")  # another build under this version would be refused


def test_a_mistake_is_named_and_nothing_is_published(studio):
    many = "".join(f"[launch o{number}]\n" for number in range(33))
    before = read_tree(studio.repo)
    for sections, remedy in [
        ("[launch]", "line 2: Write [launch NAME]"),
        ("[launch safe mode]", "NAME is one word"),
        ("[launch a]\n[launch A]", "line 3: There is a section [launch a] already"),
        ("[launch default]", "usual start"),
        ("[launch a]\nargs = -x", "Did you mean “arg”"),
        ("[launch a]\nelevate = true", "The keys are: name, exec, arg, workdir"),
        ("[launch a]\nname = A\nname[en] = B", "already set on line 3"),
        ("[launch a]\nname = " + "я" * 101, "100 characters"),
        ("[launch a]\nexec = gone.exe", "[launch a] names “gone.exe”"),
        ("[launch a]\nexec = ../game.sh", "[launch a] names"),
        ("[launch a]\nworkdir = game.sh", "[launch a] names “game.sh”"),
        ("[launch a linux-x86_64]", "no section [platform linux-x86_64]"),
        ("[launch a]\nexec = crlf.sh", "Windows line ends"),
        (many, "limit of 32"),
        ("[prerequisite a]", "[prerequisite a] lacks “exec”"),
        ("exclude = redist\n" + RUNTIME, "the recipe leaves out"),
        (RUNTIME + "restart = reboot", "exit codes"),
        (RUNTIME + "elevate = maybe", "“true”"),
    ]:
        tree = TREE | {"crlf.sh": Exe(b"#!/bin/sh\r\n")}
        assert remedy in push_with(studio, sections, tree, "1", expect=2)["message"]
    assert read_tree(studio.repo) == before
