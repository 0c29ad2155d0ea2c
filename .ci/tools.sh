# shellcheck shell=bash
# Installs the official MCP clients, Neovim and the linters. As in lib.sh, each function prints its folder.

source .ci/lib.sh

# pinned_folder NAME MANIFEST: a cache folder whose name changes whenever the manifest does.
pinned_folder() {
  echo "$RIGOR_CACHE/$1-$(cksum <"$2" | cut -d' ' -f1)"
}

# python_tools: a virtual environment with the packages of .ci/clients/requirements.txt.
python_tools() {
  local manifest=.ci/clients/requirements.txt folder
  folder=$(pinned_folder python "$manifest")
  if [ ! -e "$folder/.ready" ]; then
    python3 -m venv --clear "$folder" >&2 || return
    "$folder/bin/pip" install --quiet --requirement "$manifest" >&2 || return
    touch "$folder/.ready"
  fi
  echo "$folder"
}

# sqlite_server: a virtual environment with the reference SQLite server, which needs the older SDK.
sqlite_server() {
  local version=2025.4.25
  local folder=$RIGOR_CACHE/sqlite-server-$version
  if [ ! -e "$folder/.ready" ]; then
    python3 -m venv --clear "$folder" >&2 || return
    "$folder/bin/pip" install --quiet "mcp-server-sqlite==$version" mcp==1.30.0 >&2 || return
    touch "$folder/.ready"
  fi
  echo "$folder"
}

# node_tools: a folder whose node_modules holds the packages of .ci/clients/package.json.
node_tools() {
  local manifest=.ci/clients/package.json folder
  folder=$(pinned_folder node "$manifest")
  if [ ! -e "$folder/.ready" ]; then
    # npm takes the half-written packages of an interrupted run for whole ones.
    rm -rf "$folder" && mkdir -p "$folder" && cp "$manifest" "$folder" || return
    npm install --prefix "$folder" --no-audit --no-fund --ignore-scripts --loglevel error >&2 || return
    touch "$folder/.ready"
  fi
  echo "$folder"
}

# typescript_project FOLDER: lays out the TypeScript client in FOLDER, beside its packages.
typescript_project() {
  local tools
  tools=$(node_tools) || return
  mkdir -p "$1"
  cp .ci/clients/*.ts .ci/clients/*.json "$1"
  ln -s "$tools/node_modules" "$1/node_modules"
}

node_22_prefix() {
  conda_prefix node-22 nodejs=22
}

# conformance_suite: a folder whose node_modules holds the official suite, which needs Node 22.
conformance_suite() {
  local version=0.2.0-alpha.12 node
  local folder=$RIGOR_CACHE/conformance-$version
  if [ ! -e "$folder/.ready" ]; then
    rm -rf "$folder"
    node=$(node_22_prefix) || return
    PATH=$node/bin:$PATH npm install --prefix "$folder" --no-audit --no-fund --ignore-scripts \
      --loglevel error "@modelcontextprotocol/conformance@$version" >&2 || return
    touch "$folder/.ready"
  fi
  echo "$folder"
}

# anthropic_tools: a folder whose node_modules holds Claude Code and the tool for MCP bundles.
anthropic_tools() {
  local claude=2.1.358 mcpb=2.1.2
  local folder=$RIGOR_CACHE/anthropic-$claude-$mcpb
  if [ ! -e "$folder/.ready" ]; then
    npm install --prefix "$folder" --no-audit --no-fund --ignore-scripts --loglevel error \
      "@anthropic-ai/claude-code@$claude" "@anthropic-ai/mcpb@$mcpb" >&2 || return
    touch "$folder/.ready"
  fi
  echo "$folder"
}

neovim_prefix() {
  conda_prefix neovim nvim=0.12
}

actionlint_prefix() {
  conda_prefix actionlint actionlint=1.7
}

shellcheck_prefix() {
  conda_prefix shellcheck shellcheck=0.11
}

# rubocop_root: Debian's rubocop and its libraries, unpacked into one tree.
rubocop_root() {
  local root=$RIGOR_CACHE/rubocop package folder
  if [ ! -e "$root/.merged" ]; then
    for package in rubocop ruby-{ast,parallel,progressbar,rainbow,regexp-parser,rubocop-ast} \
      ruby-{unicode-display-width,whitequark-parser}; do
      folder=$(debian_package "$package") && mkdir -p "$root" && cp -R "$folder/." "$root" || return
    done
    # Two packages look for their data under /usr and /etc.
    ln -sfn "$root/usr/share/ruby-unicode-display-width" "$root/usr/lib/ruby/data"
    ln -sfn "$root/etc/rubocop" "$root/usr/share/rubocop/config"
    touch "$root/.merged"
  fi
  echo "$root"
}

# keyring_root: Debian's GNOME Keyring and `secret-tool`, unpacked into one tree.
keyring_root() {
  local root=$RIGOR_CACHE/keyring package folder
  if [ ! -e "$root/.merged" ]; then
    for package in gnome-keyring libgck-1-0 libgcr-base-3-1 libsecret-1-0 libsecret-tools; do
      folder=$(debian_package "$package") && mkdir -p "$root" && cp -R "$folder/." "$root" || return
    done
    touch "$root/.merged"
  fi
  echo "$root"
}
