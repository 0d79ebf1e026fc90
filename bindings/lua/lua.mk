# The Lua binding's steps. CTest runs its suites, so `make test` has them in the release tree and `make check` under
# ASan. The cross-language scenario is here too; another binding adds its program as a prerequisite of test-languages.

APT_LUA := lua5.4:lua5.4 liblua5.4-dev:lua5.4/lua.h luajit:luajit libluajit-5.1-dev:luajit-2.1/luajit.h
WITH_LUA := -DWB_LUA=ON "-DWB_SWIG=$(BIN)/swig"
LUA_SOURCES := bindings/lua examples/lua tests/lua tests/languages tests/bench
STYLUA := $(CONDA)/lua_lint/bin/stylua
in_lua = LUA_PATH="$(RELEASE)/lua/$(1)/?.lua" LUA_CPATH="$(RELEASE)/lua/$(1)/?.so"

APT_release += $(APT_LUA)
APT_asan += $(APT_LUA)
APT_lua_lint := lua-check:luacheck
CONDA_lua_lint := stylua=2.5
PIP_release += $(PIP_SWIG)
PIP_asan += $(PIP_SWIG)
CMAKE_release += $(WITH_LUA)
CMAKE_asan += $(WITH_LUA)

.PHONY: lua test-lua check-lua test-languages lint-lua format-lua bench-lua
lua: configure-release
	$(call build,release,worldbit_lua)

lua-tests-%: configure-%
	$(call build,$*,worldbit_lua_tests)
	$(CTEST) "$(BUILD)/$*" --label-regex lua

test-lua: lua-tests-release
check-lua: lua-tests-asan

test: test-languages
test-languages: setup-python python-package-release lua
	$(call build,release,scenario abacus oddity worldbit_loader_header)
	WB_TREE="$(RELEASE)" "$(PYTHON)" -m pytest --quiet tests/languages

lint: lint-lua
lint-lua: setup-lua_lint
	luacheck --quiet $(LUA_SOURCES)
	@if [ -x "$(STYLUA)" ]; then "$(STYLUA)" --check $(LUA_SOURCES); else $(SKIP) "the format of Lua: StyLua is missing"; fi

format: format-lua
format-lua: setup-lua_lint
	"$(STYLUA)" $(LUA_SOURCES)

bench: bench-lua
bench-lua: lua bench-program
	@$(call in_lua,5.4) lua5.4 tests/bench/lua_rows.lua "$(BENCH)" $(if $(QUICK),--quick)
	@$(call in_lua,jit) luajit tests/bench/lua_rows.lua "$(BENCH)" $(if $(QUICK),--quick)
