-- The test harness: named tests, and checks that say what they got. It needs nothing but the interpreter.
local suite = { tests = {} }

function suite.test(name, body) suite.tests[#suite.tests + 1] = { name = name, body = body } end

local function show(value)
    if type(value) == "string" then return ("%q"):format(value) end
    if type(value) ~= "table" or getmetatable(value) then return tostring(value) end
    local parts = {}
    for key, item in pairs(value) do
        parts[#parts + 1] = tostring(key) .. " = " .. show(item)
    end
    return "{ " .. table.concat(parts, ", ") .. " }"
end

local function same(got, wanted)
    if type(got) ~= "table" or type(wanted) ~= "table" or rawequal(got, wanted) then return got == wanted end
    if getmetatable(wanted) then return got == wanted end
    for key, item in pairs(wanted) do
        if not same(rawget(got, key), item) then return false end
    end
    for key in pairs(got) do
        if wanted[key] == nil then return false end
    end
    return true
end

---Plain tables are compared by their contents.
function suite.equal(got, wanted)
    if not same(got, wanted) then error(("expected %s, got %s"):format(show(wanted), show(got)), 2) end
end

function suite.holds(text, part)
    if not tostring(text):find(part, 1, true) then error(("expected %q in %q"):format(part, tostring(text)), 2) end
end

---The call must raise an error whose text holds each of the parts.
function suite.fails(call, ...)
    local done, failure = pcall(call)
    if done then error("expected an error that holds " .. show((...)), 2) end
    for _, part in ipairs { ... } do
        if not tostring(failure):find(part, 1, true) then
            error(("expected %q in %q"):format(part, tostring(failure)), 2)
        end
    end
    return failure
end

local files = {}

---The path of a new file, which is removed when the run ends.
function suite.file(contents)
    local path = os.tmpname()
    files[#files + 1] = path
    suite.write(path, contents or "")
    return path
end

function suite.write(path, contents)
    local file = assert(io.open(path, "wb"))
    assert(file:write(contents))
    file:close()
end

---Runs the tests whose names hold `filter`, and returns how many ran and how many failed.
function suite.run(filter)
    local ran, failed = 0, 0
    for _, one in ipairs(suite.tests) do
        if one.name:find(filter or "", 1, true) then
            local done, failure = xpcall(one.body, require("worldbit").traceback)
            ran, failed = ran + 1, failed + (done and 0 or 1)
            if not done then print(("FAILED: %s\n%s\n"):format(one.name, failure)) end
        end
    end
    for _, path in ipairs(files) do
        os.remove(path)
    end
    return ran, failed
end

return suite
