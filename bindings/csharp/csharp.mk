# The C# binding.
#
#   make csharp                           build the assembly, its tests and its examples under build/csharp/bin
#   make example-csharp EXAMPLE=Rollback  run one of examples/csharp

# SDK 10 builds. SDK 8 is there for its netstandard2.1 reference assemblies, so that nothing comes from NuGet.
CONDA_csharp += dotnet-sdk=10
CONDA_netstandard += dotnet-sdk=8
PIP_csharp += $(PIP_SWIG) $(PIP_PYTEST)
APT_mono += mono-devel:mcs binutils:as
MYPY_SOURCES += bindings/csharp/generate.py tests/csharp/bench.py

CSHARP := $(BUILD)/csharp
CSHARP_SOLUTION := bindings/csharp/Worldbit.slnx
CSHARP_SDK := $(CONDA)/csharp/lib/dotnet
CSHARP_PACKS := $(CONDA)/netstandard/lib/dotnet/packs
CSHARP_RELAY := $(CSHARP)/relay$(suffix $(LIBRARY))
csharp_program = $(CSHARP)/bin/$(1)/release/$(1).dll

# Runs a command with the SDK and the library in reach, or skips it if there is no SDK.
WITH_DOTNET := sh "$(CURDIR)/bindings/csharp/with-dotnet.sh" "$(CSHARP_SDK)" "$(CSHARP_PACKS)" "$(CSHARP)" "$(RELEASE)"
DOTNET_BUILD := $(WITH_DOTNET) dotnet build $(CSHARP_SOLUTION) --configuration Release --nologo --verbosity quiet \
	--disable-build-servers -maxCpuCount:$(JOBS)
DOTNET_FORMAT := $(WITH_DOTNET) dotnet format

.PHONY: csharp-sources csharp example-csharp test-csharp lint-csharp format-csharp bench-csharp
csharp-sources: setup-csharp setup-netstandard
	"$(PYTHON)" bindings/csharp/generate.py "$(BIN)/swig" "$(CSHARP)/generated"

# Where warnings are errors, this build runs the analyzers too. Elsewhere `make lint` has a build of its own for them,
# so that neither makes the other start over.
CSHARP_STRICT := $(filter ON,$(WERROR))
csharp: csharp-sources library
	$(DOTNET_BUILD) $(if $(CSHARP_STRICT),-warnaserror,-p:RunAnalyzers=false)

example-csharp: csharp
	@$(WITH_DOTNET) dotnet "$(call csharp_program,Examples)" $(EXAMPLE)

test: test-csharp
test-csharp: csharp setup-mono
	$(call build,release,oddity worldbit_physics)
	$(CC) -std=c11 -Wall -Wextra $(if $(filter ON,$(WERROR)),-Werror) -shared -fPIC -Icapi/include tests/csharp/relay.c \
		"$(LIBRARY)" -o "$(CSHARP_RELAY)"
	WB_CSHARP_BUILD="$(CSHARP)" WB_TEST_RELAY="$(CSHARP_RELAY)" WB_LIBRARY_NAME=$(notdir $(LIBRARY)) \
		WB_TEST_ODDITY="$(RELEASE)/tests/languages/oddity.so" WB_TREE="$(RELEASE)" \
		$(WITH_DOTNET) "$(PYTHON)" -m pytest --quiet tests/csharp tests/docs/test_csharp_samples.py

test-languages: csharp
export WB_SCENARIO_CSHARP = $(WITH_DOTNET) dotnet "$(call csharp_program,Scenario)"

lint: lint-csharp
lint-csharp: csharp-sources $(if $(CSHARP_STRICT),csharp)
	$(DOTNET_FORMAT) whitespace --folder --include bindings/csharp tests/csharp examples/csharp examples/unity --verify-no-changes
	$(if $(CSHARP_STRICT),,$(DOTNET_BUILD) -p:ArtifactsPath="$(CSHARP)/lint" -warnaserror)

format: format-csharp
format-csharp: setup-csharp
	$(DOTNET_FORMAT) whitespace --folder --include bindings/csharp tests/csharp examples/csharp examples/unity

bench: bench-csharp
bench-csharp: csharp setup-mono bench-program
	@$(WITH_DOTNET) "$(PYTHON)" tests/csharp/bench.py $(if $(QUICK),--quick) "$(BENCH)" "$(call csharp_program,Bench)"
