-- From the project's root: luarocks make packaging/lua/worldbit-dev-1.rockspec. docs/installing.md says what it needs.
rockspec_format = "3.0"
package = "worldbit"
version = "dev-1"
source = { url = "file://." }
description = {
    summary = "Entity-component worlds for games and simulations, with exact saving and rollback",
    detailed = "For Lua 5.4 and LuaJIT. The rock compiles Worldbit's C library, and keeps it beside the module.",
    license = "MIT",
}
-- 5.1 stands for LuaJIT.
dependencies = { "lua >= 5.1, < 5.5, ~= 5.2, ~= 5.3" }
build = {
    type = "command",
    build_command = "cmake -S . -B build/luarocks --log-level=NOTICE -DWB_TESTS=OFF -DWB_EXAMPLES=OFF -DWB_LUA=ON"
        .. ' -DWB_SPARK=ON -DWB_EFFEKSEER=ON -DWB_PHYSICS=AUTO "-DWB_ROCK_INCLUDE_DIR=$(LUA_INCDIR)"'
        .. " && cmake --build build/luarocks --target worldbit_lua",
    install_command = 'cmake --install build/luarocks --component lua --prefix "$(PREFIX)"',
    copy_directories = {},
}
