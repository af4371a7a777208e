# install_opa fetches Open Policy Agent into a throwaway folder, and sets opa_program.

install_opa() {
  local folder
  command -v micromamba >/dev/null || { echo "Install micromamba: it fetches OPA for the policy tests." >&2; return 1; }
  folder=$(mktemp -d /tmp/intentlog-opa-XXXXXX)
  on_exit rm -rf "$folder"
  micromamba create --yes --quiet --prefix "$folder/programs" --channel conda-forge opa=1.17
  opa_program=$folder/programs/bin/opa
}
