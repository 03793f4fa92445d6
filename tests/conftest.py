pytest_plugins = ["tests.command_line", "tests.harness", "tests.services", "tests.standin.fixtures"]
