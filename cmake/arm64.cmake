# Cross-compiles for ARM64 Linux with Debian's g++-aarch64-linux-gnu and zlib1g-dev:arm64.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
