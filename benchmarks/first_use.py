"""A new user's first `mine`: no kernel is compiled, and no server is fetched or started."""

import argparse
import os
import subprocess
import tempfile
import time

from benchmarks.harness import print_row, product


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    file = parser.parse_args().file
    with tempfile.TemporaryDirectory() as folder:
        new = ("PATTERNGRAPH_HOME", "NUMBA_CACHE_DIR", "XDG_CACHE_HOME")
        environment = os.environ | {name: f"{folder}/{name}" for name in new}
        environment.pop("NEO4J_URI", None)
        began = time.perf_counter()
        with subprocess.Popen(
            product("mine", file), env=environment, stdout=subprocess.PIPE
        ) as job:
            job.stdout.readline()
            first = time.perf_counter() - began
            job.stdout.read()
        whole = time.perf_counter() - began
        subprocess.run(product("server", "stop"), env=environment, check=True)
    print_row("Until the pathways", "Until the run is stored")
    print_row(first, whole)


if __name__ == "__main__":
    main()
