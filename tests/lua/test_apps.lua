local wb = require "worldbit"
local sample = require "sample"
local suite = require "suite"
local test, equal, fails, holds = suite.test, suite.equal, suite.fails, suite.holds
local Position, Velocity, Score, Damaged = sample.Position, sample.Velocity, sample.Score, sample.Damaged

local function new_app(context)
    return wb.app { sample, fixed_delta = 0.25, standard_plugins = false, context = context }
end

local function logger(log, word)
    return function() log[#log + 1] = word end
end

local function add_move(app)
    app:add_system(wb.FixedUpdate, "move", { wb.query(wb.mut(Position), Velocity), wb.res(wb.Time) }, function(q, time)
        for _, p, v in q:each() do
            p.x = p.x + v.x * time.delta
        end
    end)
end

test("a system gets its parameters in the order listed", function()
    local app = new_app()
    add_move(app)
    app:add_system(
        wb.Update,
        "reward",
        { wb.res_mut(Score), wb.Commands, wb.World, wb.App },
        function(score, commands, world, same)
            assert(world == app.world and same == app)
            score.value, score.holder = score.value + 1, "Ada"
            commands:spawn(sample.Enemy)
        end
    )
    local e = app.world:spawn(Position, Velocity(4))
    app:update(0.5)
    app:step(2)
    equal({ app.world:get(e, Position).x, app:resource(Score).value, app:resource(Score).holder }, { 4, 3, "Ada" })
    equal({ app.world:count(), app:resource(wb.Time).step, app:describe_system("move").runs }, { 4, 4, 4 })
end)

test("an app comes with the standard plugins unless it is told not to", function()
    local app = wb.app()
    app:update(0.1)
    equal({ app:resource(wb.Time).frame, new_app():plugins() }, { 1, {} })
    app:close()
    app:close()
    fails(function() app:update(0.1) end, "WB_ERROR_HANDLE")
end)

test("systems are ordered, grouped, conditioned, replaced and removed", function()
    local app, log, open = new_app(), {}, true
    local function frame()
        for i in ipairs(log) do
            log[i] = nil
        end
        app:update(0)
        return table.concat(log)
    end
    app:add_system(wb.Update, "c", { after = "pair" }, logger(log, "c"))
    app:add_system(wb.Update, "b", { sets = "pair" }, logger(log, "b"))
    app:add_system(wb.Update, "a", { sets = { "pair" }, before = "b", while_paused = true }, logger(log, "a"))
    app:add_system_set("pair", { run_if = function(asked) return asked == app and open end })
    app:add_schedule("Draw", wb.Update)
    app:add_system("Draw", "d", logger(log, "d"))
    equal({ frame(), app:systems(wb.Update) }, { "abcd", { "a", "b", "c" } })
    app.paused = true
    equal({ frame(), app.paused }, { "a", true })
    app.paused, open = false, false
    app:replace_system("c", logger(log, "C"))
    app:set_system_enabled("d", false)
    equal(frame(), "C")
    app:remove_system "c"
    app:set_system_enabled("d", true)
    app:run_schedule "Draw"
    equal(table.concat(log), "Cd")
    fails(function() app:add_system(wb.Update, "loop", { before = "a", after = "b" }, print) end, "WB_ERROR_CYCLE")
    fails(function() app:add_system(wb.Update, "bad", { Position }, print) end, "parameter 1 of system bad")
    fails(function() app:add_system(wb.Update, print) end, "the system's name")
    fails(function() app.world = nil end, "read-only")
end)

test("a failing system's error comes out of the frame, which goes on without its commands", function()
    local app, thrown, log = new_app(), {}, {}
    app:add_system(wb.Update, "faulty", { wb.Commands, wb.res(Score) }, function(commands, score)
        commands:spawn()
        fails(function() score.value = 1 end, "wb.res_mut(Score)")
        error(thrown)
    end)
    app:add_system(wb.Last, "later", logger(log, "later"))
    assert(fails(function() app:update(0) end) == thrown)
    equal({ log, app.world:count(), app:describe_system("faulty").failures }, { { "later" }, 0, 1 })
    app:remove_system "faulty"
    app:update(0)
end)

test("a system's query and its loops end when the system returns", function()
    for _, faulty in ipairs { false, true } do
        local app, kept, resume = new_app(), nil, nil
        app.world:spawn_many(5, { Position })
        app:add_system(wb.Update, "lazy", { wb.query(wb.mut(Position)) }, function(q)
            kept, resume =
                q, coroutine.wrap(function()
                    for _, p in q:each() do
                        p.x = 1
                        coroutine.yield()
                    end
                end)
            resume()
            assert(not faulty)
        end)
        equal(pcall(app.update, app, 0), not faulty)
        app:remove_system "lazy"
        fails(function() kept:count() end, "only while the system runs")
        fails(resume, "its system has returned")
        equal(app.world:get(app.world:query():entities()[1], Position).x, 1)
    end
end)

test("events go from writers to readers, and into per-frame resources", function()
    local Hits = wb.resource("Hits", { "all:Damaged[]" }, { scope = "world", transient = true })
    local app, read, shown = new_app():register_all(Hits), {}, nil
    app:define_resource(Hits, { events = true })
    app:add_system(
        wb.Update,
        "hit",
        { wb.writer(Damaged) },
        function(writer) writer:send({ amount = 1 }, Damaged(2, "fire")) end
    )
    app:add_system(wb.Last, "bleed", { wb.reader(Damaged), wb.res(Hits) }, function(reader, hits)
        read, shown = reader:read(), hits.all[2].cause
    end)
    app:update(0)
    equal({ read, shown }, { { Damaged(1), Damaged(2, "fire") }, "fire" })
end)

test("a resource is inserted with a live object", function()
    local app, object, seen = new_app(), { volume = 3 }, nil
    app:define_resource(Score, { required = true, doc = "Points." })
    fails(function() app:resource(Score) end, "Score")
    app:insert_resource(Score(5, "Ada"), object)
    app:add_system(wb.Update, "mix", { wb.object(Score) }, function(mixer) seen = mixer end)
    app:update(0)
    assert(seen == object and app:resource_object(Score) == object and app:resource_inserted(Score))
    local changes = app:resource_changes(Score)
    app:set_resource(Score(6))
    assert(app:resource_changes(Score) > changes)
    equal({ wb.copy(app:resource(Score)), app:describe_resource(Score).doc }, { Score(6), "Points." })
    app:remove_resource(Score)
    equal({ app:resource_inserted(Score), app:resource_object(Score) }, { false })
end)

test("plugins are built in order, finished, cleaned up, and leave nothing behind if they fail", function()
    local app, log = new_app(), {}
    local base =
        { name = "base", build = logger(log, "base"), finish = logger(log, "finish"), cleanup = logger(log, "cleanup") }
    local top = {
        name = "top",
        dependencies = "base",
        build = function(built) built:add_system(wb.Update, "top", logger(log, "top")) end,
    }
    app:add_plugin(top, base)
    app:add_plugin(base)
    app:update(0)
    fails(function() app:remove_plugin "base" end, "top")
    app:remove_plugin "top"
    fails(function()
        app:add_plugin {
            name = "faulty",
            build = function(built)
                built:add_system(wb.Update, "x", print)
                error "broken"
            end,
        }
    end, "broken")
    fails(function() app:add_plugin { name = "needy", dependencies = { "absent" }, build = print } end, "absent")
    equal({ app:plugins(), app:systems() }, { { "base" }, {} })
    app:close()
    equal(log, { "base", "finish", "top", "cleanup" })
end)

test("systems, observers and resources follow a travel", function()
    local app, log, added = new_app(), {}, 0
    add_move(app)
    app:observe(wb.OnAdd, Velocity, function() added = added + 1 end)
    for _, on in ipairs { "init", "before_travel", "world_changed", "after_travel" } do
        app:add_hook(on, function(notice) log[#log + 1] = notice.on .. (notice.url and notice.url.level or "") end)
    end
    app:add_level("arena", function(world, url, owner)
        assert(owner == app and world.app == app)
        world:spawn(Position, Velocity(tonumber(url.options.SPEED)))
    end)
    local origin, score, time = app.world, app:resource(Score), app:resource(wb.Time)
    local hero = origin:spawn(sample.Unit { name = "hero" })
    score.holder = "Ada"
    app:step(3)
    app:travel("arena?speed=8?hard#north", { carry = { hero } })
    equal({ app.travel_state, app.pending_url.portal, app.url }, { "requested", "north" })
    app:step()
    equal(log, { "init", "before_travelarena", "world_changedarena", "after_travelarena" })
    equal({ origin:state(), app.world:get(app:carried(hero), sample.Unit).name }, { "closed", "hero" })
    equal({ score.holder, time.frame, added, app.url.options }, { "Ada", 1, 1, { speed = "8", hard = "" } })
    equal(app.world:get(app.world:query(Velocity):entities()[1], Position).x, 2)
    app:travel("arena", { mode = "partial" })
    app:step()
    equal({ app.url.options.speed, app:levels(), app:carried(hero) }, { "8", { "arena" } })
    fails(function() app.world:close() end, "belongs to an app")
end)

test("a level is a file or bytes, and may load behind a transition", function()
    local app, level, path = new_app(), wb.world { sample }, suite.file()
    level:spawn(Position(7))
    level:save_file(path)
    app:add_level("file", path)
    app:add_level("wait", function(world) world:spawn_many(3, { Position }) end)
    app:add_level("bytes", { bytes = level:save(), build = function(world) world:spawn(Position) end })
    app:travel "file"
    app:update(0)
    equal(app.world:count(), 1)
    app:travel("bytes", { seamless = true, transition = "wait" })
    app:update(0)
    app:wait_for_travel()
    app:update(0)
    equal({ app.world:count(), app.travel_state }, { 2, "idle" })
    app:remove_level "file"
    fails(function() app:travel "file" end, "file")
end)

test("a failed travel leaves the level running", function()
    local app, thrown, failure = new_app(), {}, nil
    local origin = app.world
    app:add_level("broken", function() error(thrown) end)
    local hook = app:add_hook("travel_failed", function(notice) failure = notice end)
    app:travel "broken"
    assert(fails(function() app:update(0) end) == thrown and app.world == origin)
    equal(failure.url.level, "broken")
    holds(failure.status, "WB_")
    hook:close()
    hook:close()
end)

test("a remote URL is handed to the connect hook", function()
    local app, hosts = new_app(), {}
    app:add_hook("connect", function(notice)
        hosts[#hosts + 1] = notice.url.host .. ":" .. notice.url.port
        notice.world:spawn(Position)
    end)
    app:travel "server.invalid:7777/arena"
    app:update(0)
    app:reconnect()
    app:update(0)
    equal(
        { hosts, app.world:count(), app.remote_url.level },
        { { "server.invalid:7777", "server.invalid:7777" }, 1, "arena" }
    )
end)

test("playing in the editor leaves its world alone", function()
    local editor = new_app "editor"
    add_move(editor)
    local e, engine = editor.world:spawn(Position, Velocity(4)), wb.engine(editor)
    local hash, play = editor.world:hash(), editor:play_in_editor()
    engine:update(0.5)
    equal({ play.world:get(e, Position).x, play.context, editor.world:hash() }, { 2, "play_in_editor", hash })
    assert(play.editor == editor and engine:apps()[2] == play)
    play:close()
    editor.context = "game"
    engine:update(0.25)
    equal(editor.world:get(e, Position).x, 1)
    engine:remove(editor)
    engine:close()
    equal(editor.context, "game")
end)

test("an app is collected with its systems, though they refer to it", function()
    local handle
    (function()
        local app = new_app()
        add_move(app)
        app:add_system(wb.Update, "self", function() return app end)
        app:step()
        handle = app.handle
    end)()
    if jit then jit.flush() end
    for _ = 1, 3 do
        wb.collect()
    end
    fails(function() wb.borrow_app(handle) end, "not a live app")
end)
