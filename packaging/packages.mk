# The files of a release, in build/packages; the tests that install them; and the guard of the ABI.
#
#   make sdist wheel wheel-win-x64 nuget unity-package archives rock    build chosen packages
#   make abi-baseline    record the ABI as it is; BREAK=1 even if it broke
#
# The binaries are those of platforms.mk, so the library is compiled once for each platform.

PACKAGES := $(BUILD)/packages
PACKAGED := linux-x64 win-x64
PACKAGED_TREES := $(foreach platform,$(PACKAGED),"$(BUILD)/$(platform)")
MANYLINUX := manylinux2014_x86_64.manylinux_2_17_x86_64
PACK := "$(PYTHON)" -B packaging/pack "$(PACKAGES)"

PIP_PACKAGING := scikit-build-core~=1.2 wheel~=0.48
PIP_packaging += $(PIP_PACKAGING)
PIP_lint += $(PIP_PACKAGING)
MYPY_SOURCES += packaging/pack

.PHONY: sdist wheel wheel-win-x64 nuget unity-package archives rock $(PACKAGED:%=archive-%)
packages: sdist wheel wheel-win-x64 nuget unity-package archives rock

sdist wheel wheel-win-x64 nuget unity-package $(PACKAGED:%=archive-%): setup-packaging

sdist:
	@$(PACK) sdist

wheel: native-linux-x64
	@$(PACK) wheel "$(BUILD)/linux-x64" $(MANYLINUX)

wheel-win-x64: native-win-x64
	@$(PACK) wheel "$(BUILD)/win-x64" win_amd64

nuget: csharp-sources $(PACKAGED:%=native-%)
	@$(WITH_DOTNET) $(PACK) nuget $(PACKAGED_TREES)

unity-package: csharp-sources $(PACKAGED:%=native-%)
	@$(PACK) unity "$(CSHARP)/generated" $(PACKAGED_TREES)

archives: $(PACKAGED:%=archive-%)
$(PACKAGED:%=archive-%): archive-%: native-%
	@$(PACK) archive "$(BUILD)/$*"

rock: sdist
	@$(PACK) rock

# Tests: check-package-<name> runs tests/packages/test_<name>*.py.

PACKAGE_CHECKS := $(addprefix check-package-,wheel native dotnet contents source)
APT_package_tests += $(APT_LUA) binutils:readelf ccache:ccache git:git libchipmunk-dev:chipmunk/chipmunk.h \
	luarocks:luarocks pkg-config:pkg-config python3-dev
PIP_package_tests += $(PIP_PYTEST) $(PIP_SWIG) auditwheel~=6.8 pyyaml~=6.0

.PHONY: check-packages $(PACKAGE_CHECKS)
check: check-packages
check-packages: $(PACKAGE_CHECKS)
check-package-wheel: wheel
check-package-native: archive-linux-x64
check-package-dotnet: nuget unity-package setup-mono
check-package-contents: wheel wheel-win-x64 nuget unity-package archives
check-package-source: sdist rock
check-package-dotnet: PACKAGE_RUNNER = $(WITH_DOTNET)
$(PACKAGE_CHECKS): check-package-%: setup-library setup-package_tests
	WB_PACKAGES="$(PACKAGES)" JOBS=$(JOBS) $(PACKAGE_RUNNER) "$(PYTHON)" \
		-m pytest --quiet tests/packages/test_$**.py

# The ABI

APT_abi += abigail-tools:abidiff binutils:nm g++:c++
PIP_abi += $(PIP_PYTEST)

.PHONY: check-abi abi-baseline
check: check-abi
check-abi: setup-abi library
	"$(PYTHON)" -B tools/abi_guard.py check "$(LIBRARY)"
	PYTHONPATH=tools "$(PYTHON)" -m pytest --quiet tests/abi

abi-baseline: setup-library setup-abi
	"$(PYTHON)" -B tools/abi_guard.py renew $(if $(BREAK),--accept-breaks)
