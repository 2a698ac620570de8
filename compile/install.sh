#!/bin/sh
# Installs or upgrades tabwire on Linux or macOS, for this user only.
set -eu

usage() {
  echo "usage: sh install.sh RELEASE [FOLDER]"
  echo "  RELEASE  the address or folder that holds SHA256SUMS and the archives"
  echo "  FOLDER   where the executable goes (default: ~/.local/bin)"
}

fail() {
  printf 'install.sh: %s\n' "$1" >&2
  exit 1
}

has() {
  command -v "$1" >/dev/null 2>&1
}

platform() {
  case $(uname -s) in
    Linux) system=linux ;;
    Darwin) system=macos ;;
    *) fail "There is no executable for $(uname -s) here. On Windows use install.ps1; elsewhere, the npm package." ;;
  esac
  case $(uname -m) in
    x86_64 | amd64) echo "$system-x64" ;;
    aarch64 | arm64) echo "$system-arm64" ;;
    *) fail "There is no executable for $(uname -m). Use the npm package." ;;
  esac
}

fetch() {
  case $release in
    http://* | https://*)
      if has curl; then
        curl --fail --silent --show-error --location --output "$work/$1" "$release/$1"
      elif has wget; then
        wget -q -O "$work/$1" "$release/$1"
      else
        fail "Neither curl nor wget is installed. Install one, or download the release and give its folder."
      fi
      ;;
    *) cp -- "${release#file://}/$1" "$work/$1" ;;
  esac || fail "Could not get $1 from $release. Check that this is where the release's files are."
}

verify() {
  if has sha256sum; then
    actual=$(sha256sum <"$work/$1")
  elif has shasum; then
    actual=$(shasum -a 256 <"$work/$1")
  else
    fail "Neither sha256sum nor shasum is installed. Install one, so that the download can be checked."
  fi
  # Tools differ in line ends, letter case and the mark before a name, and editors add a byte order mark.
  expected=$(LC_ALL=C tr -d '\r*\357\273\277' <"$work/SHA256SUMS" | awk -v name="$1" '$2 == name { print tolower($1) }')
  [ -n "$expected" ] || fail "SHA256SUMS does not list $1. Check that $release is a tabwire release."
  [ "$expected" = "${actual%% *}" ] || fail "$1 does not match its SHA-256 sum, so nothing was installed. Download it again."
}

main() {
  case $#:${1-} in
    1:-h | 1:--help) usage && exit 0 ;;
    [12]:[!-]*) ;;
    *) usage >&2 && exit 2 ;;
  esac
  release=${1%/}
  folder=${2:-$HOME/.local/bin}
  case $folder in
    /*) ;;
    *) folder=$PWD/$folder ;;
  esac
  archive=tabwire-$(platform).tar.gz
  [ ! -d "$folder/tabwire" ] || fail "$folder/tabwire is a folder. Move it away, or give another place to install to."

  # Beside its final place, because /tmp may forbid running programs, and a rename replaces even a running one.
  { mkdir -p "$folder" && work=$(mktemp -d "$folder/.tabwire-XXXXXX"); } ||
    fail "Cannot write to $folder. Give a folder of your own as the second argument."
  trap 'rm -rf "$work"' EXIT
  trap 'exit 1' HUP INT TERM

  fetch SHA256SUMS
  fetch "$archive"
  verify "$archive"
  (cd "$work" && tar -xzf "$archive" tabwire) || fail "Could not unpack $archive. Check that the disk has room."
  version=$("$work/tabwire" --version </dev/null) ||
    fail "The executable does not run on this system (on Linux it needs glibc). Use the npm package."
  mv -f "$work/tabwire" "$folder/tabwire"

  printf 'Installed %s as %s\n' "$version" "$folder/tabwire"
  found=$(command -v tabwire || true)
  if [ -z "$found" ]; then
    printf 'Add %s to your PATH.\n' "$folder"
  elif ! cmp -s "$found" "$folder/tabwire"; then
    printf 'Another tabwire comes first on your PATH: %s\n' "$found"
  fi
  echo "If this is your first install, run: tabwire setup"
}

# Last, so that a download that was cut short does nothing.
main "$@"
