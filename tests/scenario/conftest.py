"""The fixtures of every scenario. OUTRIDER_BUILD names the build folder; the default is build/."""

import contextlib
import itertools
import shutil
import subprocess

import pytest

pytest.register_assert_rewrite("support.machine")

from support import BUILD, CHECKOUT  # noqa: E402
from support.actors import Player, Studio  # noqa: E402
from support.machine import Machine  # noqa: E402
from support.nginx import Nginx  # noqa: E402
from support.programs import Programs  # noqa: E402
from support.wine import running_wine  # noqa: E402
from support.xvfb import xvfb  # noqa: E402


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item, call):
    report = (yield).get_result()
    folder = getattr(item, "funcargs", {}) and item.funcargs.get("tmp_path")
    if report.failed:
        item.keep_files = True
    if report.when == "teardown" and folder and not hasattr(item, "keep_files"):
        shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture
def cleanup():
    """An ExitStack that closes when the test ends."""
    with contextlib.ExitStack() as stack:
        yield stack


@pytest.fixture(scope="session")
def programs():
    """A test file overrides this to run the same fixtures on a package, or under Wine."""
    return Programs.built(BUILD)


@pytest.fixture
def new_machine(programs, tmp_path, cleanup):
    numbers = itertools.count(1)

    def make(name="machine", programs=programs):
        machine = Machine(programs, tmp_path / f"{name}-{next(numbers)}")
        cleanup.callback(machine.close)
        return machine

    return make


@pytest.fixture
def machine(new_machine):
    return new_machine()


@pytest.fixture
def new_nginx(tmp_path, cleanup):
    numbers = itertools.count(1)

    def make(root, extra=""):
        return cleanup.enter_context(Nginx(root, tmp_path / f"nginx-{next(numbers)}", extra))

    return make


@pytest.fixture
def bare_studio(new_machine):
    """Before `init`."""
    return Studio(new_machine("studio"))


@pytest.fixture
def nginx(bare_studio, new_nginx):
    """Serves the studio's repository."""
    return new_nginx(bare_studio.repo)


@pytest.fixture
def studio(bare_studio, nginx):
    """After `init`, with nginx as its only mirror and no account server."""
    bare_studio.init(nginx.url)
    return bare_studio


@pytest.fixture
def new_player(bare_studio, new_machine):
    return lambda name="player": Player(new_machine(name), bare_studio.profile)


@pytest.fixture
def player(new_player):
    return new_player()


@pytest.fixture(scope="session")
def display():
    with xvfb() as name:
        yield name


@pytest.fixture(scope="session")
def wine(display, tmp_path_factory):
    """Slow to start, so its tests are marked `outside` and xdist_group("wine")."""
    with running_wine(tmp_path_factory.mktemp("wine"), display) as started:
        yield started


@pytest.fixture(scope="session")
def windows_zip(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([CHECKOUT / "packaging/windows/package", folder], check=True)
    return next(folder.iterdir())


@pytest.fixture(scope="session")
def windows_kit(windows_zip, tmp_path_factory):
    """The zip's top folder, unpacked under a Cyrillic name. Not to be changed."""
    folder = tmp_path_factory.mktemp("unpacked") / "Загрузки (1)"
    shutil.unpack_archive(windows_zip, folder)
    return folder / windows_zip.stem
