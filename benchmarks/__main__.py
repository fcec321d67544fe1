"""Install Archipel and its peers, time them side by side, and write docs/benchmarks.md."""

import argparse
import subprocess
import sys
import venv
from pathlib import Path

from .jobs import NAMES

ROOT = Path(__file__).parent.parent
WORK = ROOT / "benchmarks" / ".work"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m benchmarks", description=__doc__)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"default: {' '.join(NAMES)}")
    parser.add_argument("--seed", type=int, default=1, help="picks the maps (default: 1)")
    parser.add_argument(
        "--quick", action="store_true", help="try the harness on small maps; leaves the docs alone"
    )
    parser.add_argument(
        "--no-install",
        action="store_true",
        help="use this interpreter's packages and target/release/archipel as they are",
    )
    parser.add_argument(
        "--report-only", action="store_true", help="write the docs from the saved results"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.jobs) - set(NAMES):
        parser.error(f"no job is named {unknown.pop()}; choose from {', '.join(NAMES)}")
    return arguments


def install() -> Path:
    """Build the command, put the module and the peers in an environment, and give its Python."""
    python = WORK / "venv" / "bin" / "python"
    if not python.exists():
        venv.create(WORK / "venv", with_pip=True)
    pip = [str(python), "-m", "pip", "install", "--quiet"]
    subprocess.run([*pip, "-r", "benchmarks/requirements.txt", "."], cwd=ROOT, check=True)
    subprocess.run(["cargo", "build", "--release", "--locked"], cwd=ROOT, check=True)
    return python


def main() -> int:
    arguments = parse_arguments()
    if not arguments.no_install:
        again = [str(install()), "-m", "benchmarks", "--no-install", *sys.argv[1:]]
        return subprocess.run(again, cwd=ROOT, check=False).returncode

    # These need the installed packages.
    from . import report, runner
    from .bench import Bench
    from .maps import Atlas

    page, results = ROOT / "docs" / "benchmarks.md", ROOT / "benchmarks" / "results"
    atlas = Atlas(WORK / "maps", arguments.seed)
    if arguments.quick:
        atlas = Atlas(WORK / "quick", arguments.seed, shrink=8)
        results = atlas.folder / "results"
        page = atlas.file(page.name, lambda path: path.write_text(report.START + report.END))
    bench = Bench(atlas, ROOT / "target" / "release" / "archipel")
    names = [] if arguments.report_only else arguments.jobs or NAMES
    failed = [name for name in names if not runner.run_job(name, bench, results)]
    report.write(page, runner.load_results(results))
    print(f"Wrote {page}." + (f" These jobs failed: {', '.join(failed)}." if failed else ""))
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
