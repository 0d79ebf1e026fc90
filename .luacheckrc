-- Code may use only what both Lua 5.4 and LuaJIT have, except in the files that say otherwise here.
std = "min"
read_globals = { "jit", "unpack", table = { fields = { "unpack" } } }
max_line_length = 120

files["bindings/lua/worldbit/rows.lua"] = { std = "lua54" }
files["bindings/lua/worldbit/jit.lua"] = { std = "luajit" }
files["tests/lua/test_lifetimes.lua"] = { read_globals = { "newproxy" } }
