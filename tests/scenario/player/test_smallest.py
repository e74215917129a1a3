"""A release's two patches: which one a player takes, and what backs the smaller one up."""

import io
import subprocess
import zipfile

import pytest

from support.forger import Forger
from support.frozen import records, sample_build, unity_bundle, zip_archive
from support.trees import assert_tree, game, noise

OTHER_LZ4 = """
int LZ4_compress_default(const char *, char *, int, int);
int LZ4_compress_HC(const char *plain, char *packed, int size, int room, int level) {
    return LZ4_compress_default(plain, packed, size, room);
}
"""
# A zlib whose levels from LEVEL on pack otherwise. A launcher's own trial uses levels 1 and 6.
OTHER_ZLIB = """
#define _GNU_SOURCE
#include <dlfcn.h>
typedef int Init(void *, int, int, int, int, int, const char *, int);
int deflateInit2_(void *z, int level, int method, int bits, int memory, int strategy,
                  const char *version, int size) {
    Init *real = dlsym(RTLD_NEXT, "deflateInit2_");
    return real(z, level >= LEVEL ? 2 : level, method, bits, memory, strategy, version, size);
}
"""
FILLER = noise(300_000)
OLD, NEW = (
    game("any", {
        "data.unity3d": FILLER + unity_bundle(changed) + FILLER[::-1],
        "mods.zip": zip_archive(changed, level=9),
        "table.bin": records(changed),
    })
    for changed in (False, True)
)


@pytest.fixture
def sizes(studio, player):
    """Of the plain patch and the smallest, for a player who is one release behind."""
    studio.push(OLD, "1")
    player.run("update")
    studio.push(NEW, "2")
    plain, smallest = (
        player.run("check", *option, expect=10)["download_size"] for option in ([], ["--smallest"])
    )
    assert smallest < plain / 2
    return plain, smallest


@pytest.mark.parametrize("setting", [("metered", "true"), ("limit-rate", "10k")])
def test_a_metered_or_slow_link_takes_the_smallest(sizes, player, setting):
    player.run("settings", *setting)
    result = player.run("update")
    assert result["download_size"] == sizes[1] < result["downloaded"] < sizes[0]
    assert_tree(player.dir, NEW)


@pytest.mark.parametrize("source, is_foreseen", [
    (OTHER_LZ4, False),
    (OTHER_ZLIB.replace("LEVEL", "9"), False),
    (OTHER_ZLIB.replace("LEVEL", "6"), True),
], ids=["lz4", "zlib", "zlib-foreseen"])
def test_the_plain_patch_takes_over_from_another_library(
    sizes, player, tmp_path, source, is_foreseen
):
    library = tmp_path / "other.so"
    subprocess.run(["gcc", "-shared", "-fPIC", "-xc", "-", "-o", library],
                   input=source.encode(), check=True)
    log = player.machine.home / ".local/state/outrider/test-game/outrider.log"
    log.unlink()
    options = player.machine.env["ASAN_OPTIONS"] + ":verify_asan_link_order=0"
    env = {"LD_PRELOAD": library, "ASAN_OPTIONS": options}

    result = player.run("update", "--smallest", env=env)

    assert_tree(player.dir, NEW)
    assert result["download_size"] == sizes[0 if is_foreseen else 1]
    assert sizes[0] < result["downloaded"] < sum(sizes) + 10_000
    assert "installed" in log.read_text() and "from chunks" not in log.read_text()


def test_only_the_smallest_patch_needs_a_new_launcher(studio, player, tmp_path):
    old, new = (sample_build(version, tmp_path) for version in (2, 3))
    studio.push(old, "2")
    player.run("update")
    studio.push(new, "3")
    patches = Forger(studio).record()["patches"]
    plain, smallest = (patch for patch in patches if patch["from"] == patches[0]["from"])
    assert plain["uses"] == ["x86-64"]
    assert smallest["uses"] == ["x86-64", "mixing", "x86-filter", "container", "deflate"]
    assert smallest["work"] > plain["work"]
    assert player.run("update", "--smallest")["downloaded"] < plain["bytes"]
    assert_tree(player.dir, new)


def zipped(number):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        text = b"z" * number + noise(300_000).hex().encode()
        archive.writestr(zipfile.ZipInfo("text"), text, zipfile.ZIP_DEFLATED)
    return {"mods.zip": packed.getvalue()}


def test_a_chain_beats_a_plain_direct_patch_which_backs_it_up(studio, new_player, nginx):
    def build(number):
        edited = bytearray(noise(1_000_000, "edited"))
        edited[::4000] = bytes([number]) * 250
        return game(str(number), zipped(number) | {"edited": bytes(edited)})

    studio.push(build(0), "0")
    plain, chained, unlucky = players = [new_player() for _ in range(3)]
    for player in players:
        player.run("update")
    for number in range(1, 5):
        studio.push(build(number), str(number))
    direct = plain.run("update")["downloaded"]
    needed = {request.path for request in nginx.requests()}
    assert chained.run("update", "--smallest")["downloaded"] < direct / 4
    last = [request.path for request in nginx.requests() if request.path not in needed][-1]
    (studio.repo / last.lstrip("/")).unlink()
    assert direct < unlucky.run("update", "--smallest")["downloaded"] < 2 * direct
    for player in players:
        assert_tree(player.dir, build(4))


def test_no_chain_is_taken_for_a_component_that_is_left_out(studio, player):
    for number in range(5):
        files = zipped(number) | {"base": noise(40_000, number)}
        studio.push(game(str(number), files), str(number), "--component", "mods=*.zip")
        if number == 0:
            player.run("update")
    assert player.run("update", "--smallest")["downloaded"] < 60_000
