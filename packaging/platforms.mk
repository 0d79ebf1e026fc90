# Release builds for each platform, with every dependency linked in, and the gates that run them. See docs/platforms.md.
#
#   make native-linux-x64     build/linux-x64/libworldbit.so, for glibc 2.17 and later
#   make native-win-x64       build/win-x64/worldbit.dll
#   make native-linux-arm64   build/linux-arm64/libworldbit.so
#   make check-platforms      run the suites under Wine and QEMU, and compare the platforms
#
# Each platform is a CMake tree and a set-up group of that name, and takes more options from CMAKE_NATIVE_<platform>.

PLATFORMS := linux-x64 linux-arm64 win-x64
PORTS := $(BUILD)/platforms

native_tree = $(BUILD)/$(1)
NATIVE_LICENSES := $(PORTS)/licenses

APT_sources := dpkg-dev:dpkg-source mingw-w64-common
APT_NATIVE := cmake:cmake ninja-build:ninja python3:python3
APT_linux-x64 += $(APT_NATIVE) gcc:x86_64-linux-gnu-gcc
APT_linux-arm64 += $(APT_NATIVE) g++-aarch64-linux-gnu googletest
APT_win-x64 += $(APT_NATIVE) gcc-mingw-w64-x86-64-win32 g++-mingw-w64-x86-64-posix googletest
CONDA_linux-x64 += sysroot_linux-64=2.17

# Dependencies

GOOGLETEST := -DGOOGLETEST=/usr/src/googletest/googletest
DEPENDENCIES_linux-arm64 := $(GOOGLETEST)
DEPENDENCIES_win-x64 := $(GOOGLETEST)
TOOLCHAIN_linux-x64 := "-DCMAKE_SYSROOT=$(CONDA)/linux-x64/x86_64-conda-linux-gnu/sysroot"

native_prefix = $(PORTS)/$(1)/prefix
native_toolchain = "-DCMAKE_TOOLCHAIN_FILE=$(CURDIR)/packaging/platforms/$(1).cmake" $(TOOLCHAIN_$(1))
# What configures any tree for a platform, once dependencies-<platform> is made.
native_options = $(call native_toolchain,$(1)) "-DCMAKE_PREFIX_PATH=$(call native_prefix,$(1))" \
	"-DCMAKE_FIND_ROOT_PATH=$(call native_prefix,$(1))"
NATIVE_CONFIGURE := cmake -G Ninja --log-level=NOTICE -Wno-deprecated --no-warn-unused-cli -DCMAKE_BUILD_TYPE=Release

# Each is the source package's name, then the file in it that holds the licence.
LICENSE_FILES := chipmunk/LICENSE.txt expat/expat/COPYING libffi/LICENSE lz4/lib/LICENSE msgpack-c/LICENSE_1_0.txt \
	xxhash/LICENSE

.PHONY: dependency-sources $(foreach step,dependencies configure native,$(PLATFORMS:%=$(step)-%))
dependency-sources: setup-sources
	@sh packaging/platforms/fetch-sources.sh "$(PORTS)/sources" \
		$(foreach file,$(LICENSE_FILES),$(firstword $(subst /, ,$(file))))
	@mkdir -p "$(NATIVE_LICENSES)"
	@for file in $(LICENSE_FILES); do cp -p "$(PORTS)/sources/$$file" "$(NATIVE_LICENSES)/$${file%%/*}.txt" || exit; done
	@cp -p /usr/share/doc/mingw-w64-common/copyright "$(NATIVE_LICENSES)/mingw-w64.txt"

$(PLATFORMS:%=dependencies-%): dependencies-%: setup-% dependency-sources
	$(NATIVE_CONFIGURE) -S packaging/platforms/dependencies -B "$(PORTS)/$*/dependencies" $(call native_toolchain,$*) \
		"-DSOURCES=$(PORTS)/sources" "-DCMAKE_INSTALL_PREFIX=$(call native_prefix,$*)" $(DEPENDENCIES_$*)
	cmake --build "$(PORTS)/$*/dependencies" --parallel $(JOBS) --target install

# Libraries

APT_linux-x64 += python3-dev
PIP_linux-x64 += $(PIP_SWIG)
CMAKE_NATIVE_linux-x64 += -DWB_TESTS=OFF -DWB_PLATFORM_TESTS=ON -DWB_EXAMPLES=OFF $(WITH_PYTHON)

# Python and .NET for Windows.
WINDOWS_RUNTIMES := $(CONDA)/windows
CONDA_windows += python=3.11 dotnet-runtime=10
.PHONY: setup-windows
setup-windows:
	@$(call locked,conda) env CONDA_SUBDIR=win-64 sh tools/setup.sh conda "$(WINDOWS_RUNTIMES)" $(CONDA_windows)

configure-win-x64: setup-windows
PIP_win-x64 += $(PIP_SWIG)
CMAKE_NATIVE_win-x64 += $(WITH_PYTHON) "-DWB_WINDOWS_PYTHON=$(WINDOWS_RUNTIMES)"

$(PLATFORMS:%=configure-%): configure-%: dependencies-%
	$(NATIVE_CONFIGURE) -S . -B "$(call native_tree,$*)" $(call native_options,$*) \
		-DWB_WERROR=$(WERROR) -DWB_SPARK=ON -DWB_EFFEKSEER=ON -DWB_PHYSICS=ON -DWB_STATIC=ON -DWB_UNITY_TESTS=ON \
		-DCMAKE_INSTALL_LIBDIR=lib "-DWB_LICENSES=$(NATIVE_LICENSES)" $(CMAKE_NATIVE_$*)

$(PLATFORMS:%=native-%): native-%: configure-%
	$(call build,$*,worldbit_installable $(if $(filter %-x64,$*),worldbit_python))

# Tests

APT_emulators += qemu-user:qemu-aarch64
APT_wine += wine wine64
APT_compilers += clang:clang
PIP_compilers += $(PIP_PYTEST)
PIP_platforms += $(PIP_PYTEST)

WITH_WINE := $(call locked,wine) sh packaging/platforms/with-wine.sh
PLATFORM_TESTS = env WB_BUILD="$(BUILD)" WB_WINDOWS_RUNTIMES="$(WINDOWS_RUNTIMES)" "$(PYTHON)" -m pytest --quiet
# The comparison with Effekseer tests a model, not a platform, and takes minutes in an emulator.
EMULATED_CTEST := env WB_PARTICLE_SAMPLE_STEP=8 $(CTEST)

PLATFORM_CHECKS := check-arm64 check-windows check-agreement check-windows-bindings check-compilers
.PHONY: check-platforms $(PLATFORM_CHECKS)
check: check-platforms
check-platforms: $(PLATFORM_CHECKS)

check-arm64: tree-linux-arm64 setup-emulators
	$(EMULATED_CTEST) "$(call native_tree,linux-arm64)"

check-windows: tree-win-x64 setup-wine
	$(WITH_WINE) $(EMULATED_CTEST) "$(call native_tree,win-x64)"

check-agreement: $(PLATFORMS:%=tree-%) setup-emulators setup-wine setup-platforms
	$(WITH_WINE) $(PLATFORM_TESTS) tests/platforms/test_agreement.py tests/platforms/test_releases.py

check-windows-bindings: tree-win-x64 wheel-win-x64 csharp setup-wine setup-platforms
	$(WITH_WINE) $(PLATFORM_TESTS) tests/platforms/test_windows_bindings.py

check-compilers: dependencies-linux-arm64 dependencies-win-x64 setup-compilers
	$(PLATFORM_TESTS) tests/platforms/test_compilers.py
