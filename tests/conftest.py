pytest_plugins = ["tests.services", "tests.standin.fixtures", "tests.harness"]
