# The formatter and the linters. `.ci/lint` installs them in .deps/lint.
name: flipstone-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools=22.1.*
  - clang-format=22.1.*
  - clang=22.1.*
  - shellcheck=0.11.*
