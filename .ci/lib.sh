# shellcheck shell=bash
# Installs the outside programs and the real Ruby code that the checks run against.
# Everything lands under $RIGOR_CACHE, and each function prints the folder that it filled.

RIGOR_CACHE=${RIGOR_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/rigor-ci}

# conda_prefix NAME SPEC...: an environment with the given conda-forge packages.
conda_prefix() {
  local prefix=$RIGOR_CACHE/conda/$1
  shift
  if [ ! -e "$prefix/.ready" ]; then
    rm -rf "$prefix"
    micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$@" >&2 || return
    touch "$prefix/.ready"
  fi
  echo "$prefix"
}

# ruby_prefix VERSION: Ruby 3.1 to 4.0.
ruby_prefix() {
  conda_prefix "ruby-$1" "ruby=$1"
}

# use_ruby VERSION: puts that Ruby and its bundled gems first for the rest of the script.
use_ruby() {
  local prefix
  prefix=$(ruby_prefix "$1") || return
  export PATH=$prefix/bin:$PATH GEM_PATH=$prefix/lib/ruby/gems/$1.0
}

# debian_package NAME: the files of a Debian package, unpacked but not installed.
debian_package() {
  local folder=$RIGOR_CACHE/debian/$1
  if [ ! -e "$folder/.ready" ]; then
    rm -rf "$folder" && mkdir -p "$folder"
    (
      cd "$folder" || exit
      apt-get download -qq "$1" || { apt-get update -qq && apt-get download -qq "$1"; } || exit
      dpkg-deb -x ./*.deb . && touch .ready
    ) >&2 || return
  fi
  echo "$folder"
}
