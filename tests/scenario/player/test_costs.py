"""What is downloaded, counted at the server: about what differs, by either route."""

import random

import pytest

from support.trees import FOLDER, Exe, Link, assert_tree, game, noise, write_tree

CHUNK = 300_000  # no chunk is longer


def cost(player, nginx, *command):
    nginx.forget()
    player.run(*command)
    return nginx.bytes_sent()


def edited(data, *places):
    data = bytearray(data)
    for place in places:
        data[place] ^= 0xFF
    return bytes(data)


def test_a_large_file_renamed_moved_or_split_costs_almost_nothing(studio, player, nginx):
    data = noise(24_000_000)
    studio.push(game("0", {"bundles/cards_1a2b.bundle": data}), "0")
    player.run("update")
    renamed = edited(data, 5, 9_000_000)
    moved = renamed[:100] + b"inserted" + renamed[100:]
    split = edited(moved, 20_000_000)
    for version, files in {
        "renamed": {"bundles/cards_3c4d.bundle": renamed},
        "moved": {"Карты/все.bundle": moved},
        "split": {"a.bundle": split[15_000_000:], "b.bundle": split[:15_000_000]},
    }.items():
        studio.push(game(version, files), version)
        assert cost(player, nginx, "update") < 20_000, version
        assert_tree(player.dir, game(version, files))


def test_new_content_that_occurs_twice_travels_once(studio, player, nginx):
    studio.push(game("1"), "1")
    player.run("update")
    new = noise(3_000_000)
    build = game("2", {"a": new, "copy/of/a": new, "b": b"header" + new + b"footer"})
    studio.push(build, "2")
    assert cost(player, nginx, "update") < len(new) + 2 * CHUNK
    assert_tree(player.dir, build)


def test_a_few_bad_bytes_cost_their_chunks(studio, player, nginx):
    data = noise(10_000_000)
    build = game("1", {"data.pak": data, "other.pak": noise(2_000_000, 1)})
    studio.push(build, "1")
    player.run("update")
    (player.dir / "data.pak").write_bytes(edited(data, 1, 7_000_000))
    assert cost(player, nginx, "repair") < 3 * CHUNK
    assert_tree(player.dir, build)


def test_a_nearly_right_folder_is_adopted(studio, player, nginx):
    data = noise(10_000_000)
    build = game("1", {"data.pak": data, "other.pak": noise(2_000_000, 1)})
    studio.push(build, "1")
    write_tree(player.dir, build | {"data.pak": b"shifted" + data, "save.dat": "mine"})
    assert cost(player, nginx, "update") < 2 * CHUNK
    assert_tree(player.dir, build | {"save.dat": "mine"})


def test_ten_releases_behind_with_no_patches_costs_the_chunks_that_differ(studio, player, nginx):
    data = noise(6_000_000)
    studio.push(game("0", {"data-0.pak": data}), "0")
    player.run("update")
    for number in range(1, 11):
        data = edited(data, 3_000_000 + number)
        build = game(str(number), {f"data-{number}.pak": data})
        studio.push(build, str(number), "--quick")
    assert player.run("check", expect=10)["route"] == "chunks"
    assert cost(player, nginx, "update") < 2 * CHUNK
    assert_tree(player.dir, build)


def test_thousands_of_small_files_take_few_requests(studio, player, nginx):
    build = game("1", {f"sprites/{number}.png": noise(900, number) for number in range(3000)})
    studio.push(build, "1")
    nginx.forget()
    player.run("update")
    assert len(nginx.requests()) < 15
    assert len({request.connection for request in nginx.requests()}) <= 4
    assert_tree(player.dir, build)


NAMES = ["a", "B", "b.txt", "Карты", "с пробелом", "100% (#1) & 'x'", "-rf", ".hidden"]


def random_tree(rng, contents):
    """Trees from one pool of names and contents, so that any entry can become any other."""
    tree = {}

    def fill(prefix, depth):
        for name in rng.sample(NAMES, rng.randint(0, 5)):
            path, kind = prefix + rng.choice([name, name, name.swapcase()]), rng.random()
            data = rng.choice(contents)
            if kind < 0.3 and depth < 3:
                tree[path] = FOLDER
                fill(path + "/", depth + 1)
            elif kind < 0.4:
                tree[path] = Link("../" * depth + "game.sh")
            elif kind < 0.7 and data:
                at = rng.randrange(len(data))
                tree[path] = data[:at] + rng.randbytes(rng.randint(0, 50)) + data[at + 9:]
            else:
                tree[path] = Exe(data) if kind > 0.9 else data

    fill("", 0)
    return tree


@pytest.mark.parametrize("seed", range(3))
def test_random_trees_through_both_routes(studio, new_player, seed):
    rng = random.Random(seed)
    contents = [b"", b"x", bytes(70_000), noise(3000, seed) * 30, noise(400_000, seed)]
    by_patch, by_chunks = new_player(), new_player()
    builds = [game(str(number), random_tree(rng, contents)) for number in range(10)]
    routes = set()
    for number, build in enumerate(builds):
        studio.push(build, str(number), "--force")  # a random tree may be tiny
        routes.add(by_patch.run("update")["route"])
        assert_tree(by_patch.dir, build)
    assert "patch" in routes

    # No patch leads backwards.
    for number in reversed(range(len(builds))):
        assert by_chunks.run("update", "--version", number)["route"] == "chunks"
        assert_tree(by_chunks.dir, builds[number])
