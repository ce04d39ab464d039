# shellcheck shell=bash source=/dev/null
# The name under which older scripts source the toolkit's environment.
source "$(dirname -- "${BASH_SOURCE[0]:-$0}")/../set_env.sh"
