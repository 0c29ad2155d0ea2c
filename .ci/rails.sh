# shellcheck shell=bash
# Installs Debian's Rails and Redmine. As in lib.sh, a function that fills a folder prints it.

source .ci/lib.sh

# Debian's Ruby, which is the one that has Rails.
RAILS_RUBY=/usr/bin/ruby

# install_rails: Rails and Redmine's other gems. They go where Debian puts them, and not into the
# cache, because their extensions need Debian's Ruby and because Rigor is to find them unaided.
install_rails() {
  local redmine packages as_root=()
  redmine=$(debian_package redmine) || return
  mapfile -t packages < <(dpkg-deb --field "$redmine"/*.deb Depends | grep -oE '\bruby-[a-z0-9-]+')
  packages+=(ruby ruby-sqlite3 rake tzdata)
  [ "$(dpkg-query --show --showformat '${db:Status-Status}\n' "${packages[@]}" 2>&1 | sort -u)" = installed ] && return
  [ "$EUID" = 0 ] || as_root=(sudo)
  {
    "${as_root[@]}" apt-get update -qq &&
      "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${packages[@]}"
  } >&2
}

# unpack_redmine FOLDER: copies Redmine's files to FOLDER.
unpack_redmine() {
  local redmine
  redmine=$(debian_package redmine) || return
  # The links lead to where an installed Redmine keeps its state.
  cp -R "$redmine/usr/share/redmine" "$1" && find "$1" -type l -delete
}

# in_redmine FOLDER ARGUMENT...: makes the Redmine in FOLDER ready to boot, and runs Ruby there with
# Redmine's gems.
in_redmine() (
  cd "$1" && mkdir -p instances/default/{config,log,tmp} || exit
  echo 'production: { adapter: sqlite3, database: db/redmine.sqlite3 }' >instances/default/config/database.yml
  sed -i 's|/usr/share/redmine/|./|' Gemfile
  export RAILS_ENV=production SECRET_KEY_BASE=schema
  if ! { "$RAILS_RUBY" /usr/bin/bundle lock --local && "$RAILS_RUBY" -rbundler/setup "${@:2}"; } >output 2>&1; then
    tail -n 50 output >&2
    exit 1
  fi
)

# redmine_project FOLDER: lays out Redmine in FOLDER, with a Gemfile.lock and a db/schema.rb that its
# own Gemfile and migrations give.
redmine_project() (
  work=$(mktemp -d) || exit
  trap 'rm -rf "$work"' EXIT
  unpack_redmine "$1" && cp -R "$1/." "$work" && in_redmine "$work" /usr/bin/rake db:migrate db:schema:dump || exit
  cd "$work" && cp --parents Gemfile.lock db/schema.rb "$1"
)
