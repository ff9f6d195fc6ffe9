# Builds gridlens with no root, on any Linux. ./run makes this environment in .conda/ where apt cannot be used.
name: gridlens
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clangdev 19.1.*
  - cmake >=3.25
  - doctest
  - fmt 10.* # Later versions took fmt::format out of <fmt/core.h>.
  - fontconfig
  - font-ttf-dejavu-sans-mono
  - font-ttf-ubuntu
  - gettext
  - giflib 5.*
  - glad 0.1.*
  - glfw
  - gxx 13.* # Clang 19 reads its library headers to compile the user's file.
  - imgui 1.92.*
  - libblas * *netlib # It starts no threads, which a forked run could not keep.
  - libboost-devel
  - libcblas * *netlib
  - libegl-devel
  - libgl-devel
  - libpng
  - libseccomp
  - libutf8proc
  - libvulkan-headers # Dear ImGui's CMake package asks for them.
  - libxml2-devel
  - lld 19.1.*
  - llvmdev 19.1.*
  - ninja
  - nlohmann_json
  - pip # The build fetches CCCL with it.
  - pkg-config
  - uchardet
  - xorg-libx11
  - xorg-xorgproto
  - zlib
  - zstd
