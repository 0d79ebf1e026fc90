-- The terms of queries, observers and systems, and the descriptor that they make in a world.
local native = require "worldbit.native"
local abi = require "worldbit.abi"
local fail = require("worldbit.errors").fail
local mistakes = require "worldbit.mistakes"
local options = require "worldbit.options"
local values = require "worldbit.values"

local C = native.abi

local terms = {}

---A condition of a query. A bare type asks to read it.
---@class worldbit.Term
local Term = { __name = "worldbit.Term" }

---@class worldbit.QueryOptions
---@field clusters? integer[] only these
---@field chunks? integer[] only these
---@field include_disabled? boolean include entities with wb.Disabled
---@field include_abstract? boolean include entities with wb.Abstract
---@field include_inactive? boolean include inactive clusters

---@alias worldbit.QueryPart worldbit.Term|worldbit.TypeName|worldbit.QueryOptions

local function check_type(of)
    if type(of) == "string" or values.about(of) then return of end
    return fail("TYPE", "expected a type in a query, got %s", values.type_of(of) and "a value of one" or type(of))
end

local function new_term(op, of, target)
    return setmetatable({ op = op, type = check_type(of), target = target, flags = 0 }, Term)
end

local function link_term(op, call, of, ...)
    local given = ...
    if given and type(given) ~= "number" and type(given) ~= "cdata" then
        fail("ARGUMENT", "the second argument of %s is a link's target: write one term for each type", call)
    end
    return new_term(op, of, (mistakes.target(call, nil, ...)))
end

local function with_flag(given, flag)
    local term = getmetatable(given) == Term and given or new_term(C.WB_TERM_READ, given)
    local flags = options.has(term.flags, flag) and term.flags or term.flags + flag
    return setmetatable({ op = term.op, type = term.type, any = term.any, target = term.target, flags = flags }, Term)
end

---Has the component, and may write it.
---@param of worldbit.TypeName
---@return worldbit.Term
function terms.mut(of, surplus)
    mistakes.type(surplus, "wb.mut takes one type: write one term for each")
    return new_term(C.WB_TERM_WRITE, of)
end

---Also matches entities without the type, and yields nil for them.
---@param of worldbit.TypeName|worldbit.Term a type, or `wb.mut` of one
---@return worldbit.Term
function terms.optional(of, surplus)
    mistakes.type(surplus, "wb.optional takes one type: write one term for each")
    return with_flag(of, C.WB_TERM_OPTIONAL)
end

---Has the type, or is of the entity kind; yields nothing. For a relation, a target asks for a link to that entity.
---@param of worldbit.TypeName
---@param ... worldbit.Entity the target; nil is an error
---@return worldbit.Term
function terms.with(of, ...)
    return link_term(C.WB_TERM_WITH, "wb.with", of, ...)
end

---The opposite of `wb.with`.
---@param of worldbit.TypeName
---@param ... worldbit.Entity the target; nil is an error
---@return worldbit.Term
function terms.without(of, ...)
    return link_term(C.WB_TERM_WITHOUT, "wb.without", of, ...)
end

---Has at least one of the types.
---@param ... worldbit.TypeName
---@return worldbit.Term
function terms.any_of(...)
    local any = {}
    for i = 1, math.max(select("#", ...), 1) do
        any[i] = check_type((select(i, ...)))
    end
    return setmetatable({ op = C.WB_TERM_ANY, any = any, flags = 0 }, Term)
end

---Got the tracked type since this query last handed the entity out.
---@param of worldbit.TypeName
---@return worldbit.Term
function terms.added(of, surplus)
    mistakes.type(surplus, "wb.added takes one type: write one term for each")
    return new_term(C.WB_TERM_ADDED, of)
end

---The tracked type was added, set or handed out writable since then.
---@param of worldbit.TypeName
---@return worldbit.Term
function terms.changed(of, surplus)
    mistakes.type(surplus, "wb.changed takes one type: write one term for each")
    return new_term(C.WB_TERM_CHANGED, of)
end

---Lost the tracked type since then.
---@param of worldbit.TypeName
---@return worldbit.Term
function terms.removed(of, surplus)
    mistakes.type(surplus, "wb.removed takes one type: write one term for each")
    return new_term(C.WB_TERM_REMOVED, of)
end

---Was created or loaded since then. The world needs `track_created`.
---@return worldbit.Term
function terms.created(surplus)
    mistakes.any(surplus, "wb.created takes no type: write wb.created(), Position, or wb.added(Position)")
    return setmetatable({ op = C.WB_TERM_CREATED, flags = 0 }, Term)
end

---A disabled component counts as present for this term.
---@param of worldbit.TypeName|worldbit.Term
---@return worldbit.Term
function terms.with_disabled(of, surplus)
    mistakes.type(surplus, "wb.with_disabled takes one type: write one term for each")
    return with_flag(of, C.WB_TERM_WITH_DISABLED)
end

---Only a disabled component counts as present for this term.
---@param of worldbit.TypeName|worldbit.Term
---@return worldbit.Term
function terms.only_disabled(of, surplus)
    mistakes.type(surplus, "wb.only_disabled takes one type: write one term for each")
    return with_flag(of, C.WB_TERM_ONLY_DISABLED)
end

terms.OPTIONS = "clusters chunks include_disabled include_abstract include_inactive"
local check_options = options.checker("a query", terms.OPTIONS)
local FLAGS = {
    include_disabled = C.WB_QUERY_DISABLED,
    include_abstract = C.WB_QUERY_ABSTRACT,
    include_inactive = C.WB_QUERY_INACTIVE,
}

local function add_term(filter, ids, term)
    local op = term.op
    for _, of in ipairs(term.any or { term.type or 0 }) do
        local members = { type = of ~= 0 and ids[of] or 0, op = op, flags = term.flags, target = term.target }
        members.group = term.any and filter.group
        filter.terms[#filter.terms + 1] = members
        if op <= C.WB_TERM_WRITE then filter.columns[#filter.columns + 1] = members end
    end
    filter.group = filter.group + (term.any and 1 or 0)
    filter.has_changes = filter.has_changes or op >= C.WB_TERM_ADDED
end

---Resolves the parts of a query in a world.
---@param world worldbit.World
---@param parts { n: integer, [integer]: worldbit.QueryPart }
---@param check? fun(given: table?): table for more options than a query has
---@return { terms: table[], columns: table[], has_changes: boolean, options: table }
function terms.resolve(world, parts, check)
    local filter = { terms = {}, columns = {}, has_changes = false, group = 0, options = {} }
    for i = 1, parts.n do
        local part = parts[i]
        local meta = getmetatable(part)
        if type(part) == "table" and not meta then
            if part[1] ~= nil then
                fail("ARGUMENT", "pass a query's terms one by one, and only its options in a table")
            end
            for name, value in pairs((check or check_options)(part)) do
                filter.options[name] = value
            end
        else
            add_term(filter, world._catalog.ids, meta == Term and part or new_term(C.WB_TERM_READ, part))
        end
    end
    return filter
end

---@return userdata wb_query_desc
function terms.descriptor(filter)
    local given = filter.options
    local members = { flags = options.flags(given, FLAGS) }
    members.terms, members.term_count = abi.array("wb_term", filter.terms)
    for _, name in ipairs { "cluster", "chunk" } do
        if given[name .. "s"] then
            members[name .. "s"], members[name .. "_count"] = native.pack(C.WB_U32, given[name .. "s"])
            if members[name .. "_count"] == 0 then
                fail("ARGUMENT", "list at least one %s, or leave the option out", name)
            end
        end
    end
    return abi.struct("wb_query_desc", members)
end

---A text that is equal for equal filters; nil if the filter has a memory of its own, or is unusual.
---@return string?
function terms.key(filter)
    if filter.has_changes or next(filter.options) then return nil end
    local parts = {}
    for i, term in ipairs(filter.terms) do
        if term.target then return nil end
        parts[i] = ((term.group or 0) * 0x10000 + term.type) * 0x100 + term.op * 0x10 + term.flags
    end
    return table.concat(parts, " ")
end

return terms
