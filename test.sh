#!/bin/sh
# Runs the Rust tests, then the Python tests in an environment that it makes in .venv.
# Needs Rust and Python 3.11 or later. Arguments go to pytest.
# Tests that read other people's files say that they skipped unless ARCHIPEL_TEST_DATA is set.
set -eu
cd "$(dirname "$0")"

cargo test --locked

[ -x .venv/bin/pip ] || python3 -m venv .venv
. .venv/bin/activate
pip install --quiet --requirement tests/requirements.txt .
pytest "$@"
