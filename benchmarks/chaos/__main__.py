"""Drives the Procfile's processes, then `byline serve`, through a storm. Exits 1 on a problem."""

import argparse
import shutil
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from benchmarks.chaos.run import Plan, run
from bot.logs import configure_logs
from tests.support.servers import PostgresServer, RedisServer

parser = argparse.ArgumentParser(prog="python -m benchmarks.chaos", description=__doc__)
parser.add_argument("--only", choices=["procfile", "serve"])
for name in ("seed", "events", "kills", "faults", "repositories", "spares"):
    default = getattr(Plan, name)
    parser.add_argument(f"--{name}", type=type(default), default=default, help="%(default)s")
options = vars(parser.parse_args())
only = options.pop("only")

folder = Path(tempfile.mkdtemp(prefix="byline-chaos-"))
print(f"The logs are in {folder}, which stays if there is a problem.", flush=True)
configure_logs(stream=(folder / "fresh-index.log").open("w"))
problems = 0
for mode in [only] if only else ["procfile", "serve"]:
    with ExitStack() as running:
        kinds = (RedisServer, PostgresServer) if mode == "procfile" else ()
        servers = [running.enter_context(kind()) for kind in kinds]
        result = run(Plan(**options), folder / mode, servers)
    print(mode, *(f"  {name}: {value}" for name, value in result.figures.items()), sep="\n")
    print(*(f"  PROBLEM: {each}" for each in result.problems), sep="\n", end="")
    print(f"\n  {len(result.problems)} problems", flush=True)
    problems += len(result.problems)
if not problems:
    shutil.rmtree(folder)
sys.exit(1 if problems else 0)
