local wb = require "worldbit"
local sample = require "sample"
local suite = require "suite"
local test, equal, fails = suite.test, suite.equal, suite.fails
local Unit, Vec2, Path = sample.Unit, sample.Vec2, sample.Path

local Item = wb.struct("Loot", { "n:i32", "name:string", "marks:Vec2[]" })
local Bag = wb.list_component("LootBag", Item)
local Hands = wb.component("Hands", { "left:Loot", "right:Loot", "belt:Loot[2]" })
local Vault = wb.resource("Vault", { "best:Loot" }, { scope = "world" })
local COPY = "read-only copy"

local function bag_of(world, numbers)
    local items = {}
    for i, n in ipairs(numbers) do
        items[i] = Item(n, "item " .. n, { Vec2(n) })
    end
    local e = world:spawn(Bag(items))
    return world:mut(e, Bag), e
end

local function numbers_of(bag)
    local numbers = {}
    for i = 1, #bag do
        numbers[i] = bag[i].n
    end
    return numbers
end

test("live items, fields and lists can be swapped", function()
    local world = wb.world { Bag, Hands }
    local bag = bag_of(world, { 1, 2 })
    bag[1], bag[2] = bag[2], bag[1]
    bag[1].marks, bag[2].marks = bag[2].marks, bag[1].marks
    equal({ numbers_of(bag), bag[1].name, bag[1].marks[1].x, bag[2].marks[1].x }, { { 2, 1 }, "item 2", 1, 2 })
    local hands = world:mut(world:spawn(Hands(Item(1), Item(2), { Item(3), Item(4) })), Hands)
    hands.left, hands.right = hands.right, hands.left
    hands.belt[1], hands.belt[2] = hands.belt[2], hands.belt[1]
    equal({ hands.left.n, hands.right.n, numbers_of(hands.belt) }, { 2, 1, { 4, 3 } })
    for _, row in world:query(wb.mut(Hands)):each() do
        row.left, row.right = row.right, row.left
    end
    equal({ hands.left.n, hands.right.n }, { 1, 2 })
    world:validate()
end)

test("table.sort orders a live list, where it takes one", function()
    local bag = bag_of(wb.world { Bag }, { 3, 1, 2, 5, 4 })
    local done = pcall(table.sort, bag, function(a, b) return a.n < b.n end)
    equal({ done, numbers_of(bag) }, jit and { false, { 3, 1, 2, 5, 4 } } or { true, { 1, 2, 3, 4, 5 } })
end)

test("a reference follows its item, whichever reference shifts it", function()
    local world = wb.world { Bag }
    local bag, e = bag_of(world, { 1, 2, 3, 4 })
    local last, mark = bag[4], bag[3].marks[1]
    world:mut(e, Bag):insert(1, Item(0))
    bag:remove(2)
    bag:swap_remove(1)
    last.n, mark.y = 40, 7
    equal({ numbers_of(bag), bag[3].marks[1].y }, { { 40, 2, 3 }, 7 })
end)

test("a reference to what was removed or overwritten is a read-only copy", function()
    local world = wb.world { Bag }
    local bag, e = bag_of(world, { 1, 2, 3 })
    local other = bag_of(world, {})
    local first, second, third, marks = bag[1], bag[2], bag[3], bag[2].marks
    bag:remove(1)
    other:insert(first)
    bag[1] = Item(9)
    bag:clear()
    world:destroy(e)
    wb.collect()
    equal({ numbers_of(other), second.name, marks[1].x, wb.copy(third).n }, { { 1 }, "item 2", 2, 3 })
    equal(wb.error_status(fails(function() first.n = 0 end, COPY)), "WB_ERROR_STATE")
    fails(function() marks[1].x = 0 end, COPY)
    fails(function() marks:insert(Vec2()) end, COPY)
    fails(function() marks:remove() end, COPY)
    world:validate()
end)

test("a part's own reference, or a failed assignment, changes nothing", function()
    local world = wb.world { Bag }
    local bag, e = bag_of(world, { 1 })
    local item = bag[1]
    bag[1] = item
    item.marks = item.marks
    world:set(e, bag)
    world:set_many({ e }, { bag })
    fails(function() bag[1] = { n = "many" } end, "expected")
    fails(function() world:set_many({ e, 0 }, Bag) end, "WB_ERROR")
    item.n = 5
    equal(numbers_of(bag), { 5 })
end)

test("setting a whole value leaves copies of its parts", function()
    local app = wb.app { Hands, Vault }
    local world = app.world
    local e = world:spawn(Hands)
    local function check(whole, field, set)
        whole[field].n = 1
        local part = whole[field]
        set()
        equal({ part.n, whole[field].n }, { 1, 0 })
        fails(function() part.n = 2 end, COPY)
    end
    check(world:mut(e, Hands), "left", function() world:set(e, Hands()) end)
    check(world:mut(e, Hands), "left", function() world:set_many({ e }, Hands) end)
    check(world:mut(e, Hands), "left", function() world:query(Hands):set(Hands()) end)
    check(world:resource(Vault), "best", function() app:set_resource(Vault) end)
    check(app:resource(Vault), "best", function() world:set_resource(Vault()) end)
    check(app:resource(Vault), "best", function() app:insert_resource(Vault()) end)
    check(app:resource(Vault), "best", function() app:remove_resource(Vault) end)
end)

test("after a restore, a reference shows what is at its place", function()
    local world = wb.world { sample }
    local path = world:mut(world:spawn(Path { Vec2(1) }), Path)
    local mark = world:checkpoint()
    path:insert(1, Vec2(0))
    local first, second = path[1], path[2]
    world:restore(mark)
    equal(first.x, 1)
    fails(function() return second.x end, "no item 2")
    path:clear()
    fails(function() return second.x end, "leads nowhere")
end)

test("copies outlast a freeze, a redefinition and their world", function()
    local world = wb.world { sample, Bag }
    local bag, unit = bag_of(world, { 1, 2 }), world:mut(world:spawn(Unit { notes = { "a" } }), Unit)
    local kept = { bag[1], bag[2], unit.notes }
    bag:clear()
    unit.notes = {}
    kept[1] = false
    world:freeze()
    wb.collect()
    world:thaw()
    world:redefine(wb.struct("Loot", { "name:string", "n:i64" }))
    fails(function() return kept[2].n end, "redefined")
    kept[2] = false
    wb.collect()
    world:validate()
    world:close()
    fails(function() return kept[3][1] end, "WB_ERROR_HANDLE")
end)

test("references agree with plain tables over random edits", function()
    math.randomseed(1)
    local world = wb.world { Bag }
    local bag, model, held = bag_of(world, {}), {}, {}
    for n = 1, suite.stressed and 1500 or 20000 do
        local what, at = math.random(12), math.random(math.max(#model, 1))
        if #model == 0 or what <= 4 then
            at = math.random(#model + 1)
            bag:insert(at, Item(n, "item"))
            table.insert(model, at, { n = n })
        elseif what == 5 then
            bag:remove(at)
            table.remove(model, at).gone = true
        elseif what == 6 then
            bag:swap_remove(at)
            model[at].gone, model[at] = true, model[#model]
            model[#model] = nil
        elseif what == 7 then
            model[at].gone = true
            bag[at], model[at] = Item(n), { n = n }
        elseif what == 8 and math.random(40) == 1 then
            bag:clear()
            for i = #model, 1, -1 do
                model[i].gone, model[i] = true, nil
            end
        else
            held[math.random(16)] = { ref = bag[at], item = model[at] }
        end
        local one = held[math.random(16)]
        if one then
            equal(one.ref.n, one.item.n)
            equal(pcall(function() one.ref.n = -n end), not one.item.gone)
            one.item.n = one.item.gone and one.item.n or -n
        end
    end
    for i, item in ipairs(model) do
        equal(bag[i].n, item.n)
    end
    world:validate()
end)
