# shellcheck shell=bash
# The two ways to install dependencies. Sourced by ./run and the scripts of .ci.

fail() {
  echo "run: $1" >&2
  exit 2
}

find_conda() {
  type -P micromamba || type -P mamba || type -P conda || true
}

# Makes the environment at $2 from the file $1, unless it was last made from the same text.
install_conda_environment() {
  local file=$1 prefix=$2 conda
  cmp -s "$file" "$prefix/installed.yml" && return
  conda=$(find_conda)
  [[ -n $conda ]] || fail "found no micromamba, mamba or conda on the PATH"
  echo "Installing the conda-forge packages of $file in $prefix"
  rm -rf "$prefix"
  "$conda" env create --yes --quiet --prefix "$prefix" --file "$file" ||
    fail "$conda could not install $file"
  cp "$file" "$prefix/installed.yml"
}

install_debian_packages() {
  local package installed missing=() as_root=()
  type -P dpkg-query >/dev/null ||
    fail "this system is not Debian-based; put micromamba on the PATH, or see docs/building.md"
  installed=$(dpkg-query --show --showformat '${Package} ${db:Status-Status}\n')
  for package in "$@"; do
    [[ $'\n'$installed$'\n' == *$'\n'"$package installed"$'\n'* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing with apt-get: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update || fail "apt-get update failed"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install --yes --no-install-recommends "${missing[@]}" || fail "apt-get install failed"
}
