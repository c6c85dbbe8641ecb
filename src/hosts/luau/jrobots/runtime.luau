--!strict
-- The Jrobots API. Each call uses one of the tick's allowance of calls, and waits for the next tick if none is left.

type Record = { [string]: any }

local native: Record, host: Record = ...

local api: Record = host.api
local number: (value: unknown, call: string) -> number = host.number
local amountFor: (call: string, value: unknown) -> number = host.amountFor
local newVector: (x: number, y: number, t: number) -> Record = host.vector
local round: (value: number) -> number = api.round
local TICKS_A_SECOND: number, CALLS_A_TICK: number = native.ticksASecond, native.callsATick

local memory: Record, shared: Record = {}, {}

-- The state of the robot that is running. `main` is its coroutine, or nil while the script's top-level code runs.
local main: thread? = nil
local id, tick, damage, x, y, heading, speed, percent, calls = 0, 0, 0, 0, 0, 0, 0, 0, 0

local function nextTick(isRobot: boolean?)
	id, tick, damage, x, y, heading, speed, percent = coroutine.yield(isRobot)
	main, calls = coroutine.running(), CALLS_A_TICK
end

local function mayWait(call: string)
	if coroutine.running() ~= main or not coroutine.isyieldable() then
		local place = if main == nil then "at the top of the file" else "in a coroutine, a sort or a metamethod"
		error(`\`{call}\` can wait for the next tick, so it belongs under \`main\`, not {place}`, 0)
	end
end

local function spend(call: string)
	mayWait(call)
	if calls == 0 then
		nextTick()
	end
	calls -= 1
end

-- Acting

function api.scan(degrees: number, width: number): number
	spend("scan")
	return native.scan(amountFor("scan", degrees), amountFor("scan", width))
end

function api.vscan(degrees: number, width: number): Record?
	local range = api.scan(degrees, width)
	return if range > 0 then api.Polar(range, (math.modf(degrees))) else nil
end

function api.cannon(degrees: any, range: number): number
	if type(degrees) == "table" then
		local offset = api.JJVector(degrees)
		degrees, range = round(offset:angle()), round(offset:mag())
	end
	spend("cannon")
	return if native.cannon(amountFor("cannon", degrees), amountFor("cannon", range)) then 1 else 0
end

function api.drive(degrees: any, wanted: number)
	if type(degrees) == "table" then
		local velocity = api.JJVector(degrees)
		degrees, wanted = round(velocity:angle()), round(100 * velocity:speed() / native.maxSpeed)
	end
	spend("drive")
	heading, speed, percent = native.drive(amountFor("drive", degrees), amountFor("drive", wanted))
end

function api.wait(seconds: number?)
	mayWait("wait")
	local last = tick + round(number(seconds or 0, "wait") * TICKS_A_SECOND)
	repeat
		nextTick()
	until not (tick < last)
end

-- Reading

local function reading(call: string, read: () -> unknown)
	api[call] = function(): unknown
		spend(call)
		return read()
	end
end

-- stylua: ignore start
reading("time", function() return tick / TICKS_A_SECOND end)
reading("damage", function() return damage end)
reading("speed", function() return percent end)
reading("actual_speed", function() return speed end)
reading("heading", function() return math.rad(heading) end)
reading("loc_x", function() return math.floor(x) end)
reading("loc_y", function() return math.floor(y) end)
reading("d_loc_x", function() return x end)
reading("d_loc_y", function() return y end)
reading("location", function() return newVector(x, y, tick / TICKS_A_SECOND) end)
reading("velocity", function() return api.Polar(speed, heading) end)
-- stylua: ignore end

function api.id(): number
	return id
end

function api.getFriendsCount(): number
	return native.friends
end

host.signpost({ image = "paint", execute = "wait()" })

-- What the host calls

function host.isRunning(): boolean
	return main ~= nil
end

function host.letGo()
	main = nil
end

function host.startMatch()
	shared = {}
end

function host.installGlobals(globals: Record)
	globals._G, globals.params, globals.memory, globals.shared = globals, host.params, memory, shared
end

-- The body of a robot's coroutine, which runs until the match ends or the script is reloaded.
function host.live(robot: number, top: () -> (), script: Record)
	id, main, calls = robot, nil, 0
	top()
	if script.memory ~= memory or script.shared ~= shared then
		error("`memory` and `shared` cannot be replaced; set their fields, as in `shared.target = nil`", 0)
	end
	-- The host looks at the declarations here, and goes on at once.
	nextTick(type(script.main) == "function" and script.run == nil)
	script.main()
	error("`main` has returned, and a robot dies when it does", 0)
end
