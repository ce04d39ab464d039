# shellcheck shell=bash
# Sourced by the scripts that need system or Python packages.

# Installs whichever of the Debian packages are missing. Elsewhere it only names them.
require_packages() {
  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian. If the next step fails, install your system's equivalents of: $*" >&2
    return
  fi
  local missing=() package as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "Packages are missing. As root, run: apt-get install ${missing[*]}" >&2
      exit 3
    fi
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Clang with the headers for ascsim's plug-in. The vendor's compiler is a Clang 15, so this takes
# the oldest that is offered from 15 on.
require_clang() {
  local version packages
  version=$(apt-cache pkgnames libclang- 2>/dev/null | sed -n 's/^libclang-\([0-9]*\)-dev$/\1/p' |
    sort -n | awk '$1 >= 15 && !found++') || true
  version=${version:-15}
  packages=("clang-$version" "libclang-$version-dev" "llvm-$version-dev")
  # Some releases package the sanitizers' run-time apart.
  if [[ -n $(apt-cache show "libclang-rt-$version-dev" 2>/dev/null) ]]; then
    packages+=("libclang-rt-$version-dev")
  fi
  require_packages "${packages[@]}"
}

# Puts build/venv first on PATH, with the packages that pip's arguments name installed in it.
require_python_packages() {
  require_packages python3-dev python3-venv
  [[ -x build/venv/bin/pip ]] || python3 -m venv build/venv
  PATH=$PWD/build/venv/bin:$PATH
  pip install --quiet --disable-pip-version-check "$@"
}
