# The formatter, the linters, and the compiler of the sanitized builds. Installed in .deps/lint.
name: flipstone-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools=22.1.*
  - clang-format=22.1.*
  - clangxx=22.1.*
  - compiler-rt=22.1.*
  - shellcheck=0.11.*
