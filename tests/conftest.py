"""Here, as pytest reads its options before it looks into scenario/."""


def pytest_addoption(parser):
    parser.addoption("--outside", action="store_true", help="also run the tests marked `outside`")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--outside"):
        left_out = [item for item in items if item.get_closest_marker("outside")]
        config.hook.pytest_deselected(items=left_out)
        items[:] = [item for item in items if item not in left_out]
