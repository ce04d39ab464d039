#!/bin/bash
set -eu
# shellcheck source=/dev/null
source "$ASCEND_HOME_PATH/set_env.sh"
mkdir build
cd build
cmake ..
make
python3 ../scripts/gen_data.py
./leaky
python3 ../scripts/verify_result.py
