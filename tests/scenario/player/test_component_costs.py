"""What components cost, counted at the server against the same game without them."""

import random

import pytest

from support.actors import Player, Studio
from support.components import SECTIONS, asset, cards, declare, having
from support.frozen import unity_bundle
from support.trees import assert_tree, game, noise

BOUND = 1.05
ALL = ("voice-ru", "hd")


class Site:
    """A studio with a server of its own."""

    def __init__(self, new_machine, new_nginx):
        self.new_machine = new_machine
        self.studio = Studio(new_machine("studio"))
        self.nginx = new_nginx(self.studio.repo)
        self.studio.init(self.nginx.url)

    def player(self, *components):
        player = Player(self.new_machine("player"), self.studio.profile)
        for name in components:
            player.run("components", "add", name)
        return player

    def cost(self, player, tree):
        self.nginx.forget()
        player.run("update")
        assert_tree(player.dir, tree)
        return self.nginx.bytes_sent()

    def sent(self):
        """The bodies of the objects that the last update was sent."""
        bodies = []
        for request in self.nginx.requests():
            if "/objects/" in request.path:
                data = (self.studio.repo / request.path.lstrip("/")).read_bytes()
                for span in request.range.removeprefix("bytes=").split(","):
                    first, last = span.split("-")
                    bodies.append(data[int(first or 0):int(last or len(data)) + 1])
        return b"".join(bodies)

    def assert_sent_none_of(self, tree, held):
        """Noise is stored as it is, in chunks and in patches."""
        sent = self.sent()
        for path, data in tree.items():
            if path not in held:
                samples = (data[at:at + 16] for at in range(0, len(data) - 16, len(data) // 50))
                assert not any(sample in sent for sample in samples), path


@pytest.fixture
def new_site(new_machine, new_nginx):
    return lambda: Site(new_machine, new_nginx)


def test_both_bounds_hold_for_installs_and_patches(new_site):
    split = new_site()
    declare(split.studio)
    selections = [(), ("hd",), ALL]
    plain = {chosen: new_site() for chosen in selections}
    players = {}
    for edition in (1, 2):
        tree = cards(edition, scale=10)
        split.studio.push(tree, str(edition))
        for chosen, site in plain.items():
            held = having(tree, *chosen)
            site.studio.push(held, str(edition))
            if edition == 1:
                players[chosen] = split.player(*chosen), site.player()
            with_components = split.cost(players[chosen][0], held)
            split.assert_sent_none_of(tree, held)
            without = site.cost(players[chosen][1], held)
            print(f"release {edition}, {chosen}: {with_components} bytes; {without} without")
            assert with_components <= BOUND * without, (edition, chosen)
    late = [site.cost(site.player(), having(tree)) for site in (split, plain[()])]
    assert late[0] <= BOUND * late[1]


def test_new_bytes_that_the_base_game_brings_are_not_sent_again(new_site):
    split, plain = new_site(), new_site()
    declare(split.studio)
    players = []
    for edition in (1, 2):
        signature = noise(30_000, edition)
        tree = cards(edition, scale=10)
        tree |= {path: tree[path] + signature for path in ("cards/0.hd", "world.bin")}
        for site in (split, plain):
            site.studio.push(tree, str(edition))
        players = players or [split.player(*ALL), plain.player()]
        assert split.cost(players[0], tree) <= BOUND * plain.cost(players[1], tree)


def test_small_files_that_become_a_component_leave_the_base_games_packs(new_site):
    site = new_site()
    site.studio.push(cards(1), "1")
    declare(site.studio)
    tree = cards(1) | game("2")
    site.studio.push(tree, "2")
    site.cost(site.player(), having(tree))
    site.assert_sent_none_of(tree, having(tree))

    # The packs now hold bytes that only removed releases had, so the rest is written anew.
    tree = {path: data for path, data in tree.items() if "/0." not in path} | game("3")
    site.studio.push(tree, "3")
    for version in ("1", "2"):
        site.studio.sign("remove", "--version", version)
    site.cost(site.player("hd"), having(tree, "hd"))
    site.assert_sent_none_of(tree, having(tree, "hd"))


def test_a_moved_file_is_patched_for_those_who_had_it(new_site):
    site = new_site()
    size = 400_000

    def push(edition, *components):
        files = {name: asset(name, size, edition) for name in "abc"} | {"same": noise(size)}
        options = [word for each in components for word in ("--component", each)]
        site.studio.push(game(str(edition), files), str(edition), *options)
        return lambda *names: game(str(edition), {name: files[name] for name in names})

    tree = push(1, "one=a", "one=same", "two=b")
    nobody, one, both = site.player(), site.player("one"), site.player("one", "two")
    site.cost(nobody, tree("c"))
    site.cost(one, tree("a", "same", "c"))
    site.cost(both, tree("a", "b", "c", "same"))
    tree = push(2, "one=b", "two=c")
    slack, edit = 10_000, size // 20
    assert site.cost(both, tree("a", "b", "c", "same")) < 3 * edit + slack
    assert site.cost(one, tree("a", "b", "same")) < size + edit + slack
    assert abs(nobody.run("check", expect=10)["download_size"] - 2 * size) < edit + slack
    assert site.cost(nobody, tree("a", "same")) < 2 * size + slack


def test_a_components_unity_bundle_has_its_smallest_patch(studio, player):
    for edition in (1, 2):
        tree = cards(edition) | {"art.hd": unity_bundle(edition == 2)}
        studio.push(tree, str(edition), "--component", "hd=*.hd")
        if edition == 1:
            player.run("components", "add", "hd")
            player.run("update")
    plain = player.run("check", expect=10)["download_size"]
    assert player.run("update", "--smallest")["downloaded"] < plain
    assert_tree(player.dir, tree)


@pytest.mark.parametrize("choice", ["--encrypt", "--no-encrypt"])
def test_a_scheduled_release_is_downloaded_ahead_without_what_the_player_lacks(new_site, choice):
    site = new_site()
    declare(site.studio)
    site.studio.push(cards(1, scale=10), "1")
    players = {chosen: site.player(*chosen) for chosen in [(), ("hd",)]}
    for player in players.values():
        player.run("update")
    players[("hd",)].run("components", "remove", "voice-ru")
    players[("hd",)].run("settings", "language", "ru")
    declare(site.studio, SECTIONS + "[component secret-dragons]\nfiles = dragons\nlanguage = ru\n")
    dragons = {"dragons": noise(300_000)}
    site.studio.push(cards(2, scale=10) | dragons, "2", "--at", "+10d", choice)

    for chosen, player in players.items():
        changed = 90_000 + (100_000 + 300_000 if chosen else 0)
        assert changed < site.cost(player, having(cards(1, scale=10), *chosen)) < changed + 15_000
        assert choice == "--no-encrypt" or b"secret-dragons" not in site.sent()
        assert player.run("check")["next"]["ready"]
    site.studio.sign("rollout", "--channel", "stable", "--at", "now")
    site.studio.sign("unlock")
    for chosen, player in players.items():
        tree = having(cards(2, scale=10), *chosen) | (dragons if chosen else {})
        assert site.cost(player, tree) < 15_000


@pytest.mark.parametrize("seed", range(3))
def test_any_history_of_moves_and_choices_gives_the_chosen_files(new_site, seed):
    chance = random.Random(seed)
    site = new_site()
    player, chosen = site.player(), set()
    names = ["one", "two", "three"]
    for edition in range(1, 7):
        owners = {f"{top}/{n}": chance.choice([None, *names]) for top in "xy" for n in range(4)}
        files = {path: asset(chance.choice([path, path, "tie"]), 30_000, chance.randint(1, edition))
                 for path in owners}
        options = [word for path, name in owners.items() if name
                   for word in ("--component", f"{name}={path}")]
        pushed = site.studio.push(game(str(edition), files), str(edition), "--fresh", *options)
        assert "no-patch" not in pushed.notices
        name = chance.choice(sorted(filter(None, owners.values())))
        chosen ^= {name}
        player.run("components", "add" if name in chosen else "remove", name)
        held = {path: data for path, data in files.items() if owners[path] in {None, *chosen}}
        site.cost(player, game(str(edition), held))
