--!strict
-- The half of a script's API that is written in Luau, since a call into Rust would cost more than the work itself.
-- It keeps the tank's state and orders, queues events, and makes the blocking calls wait.

type Point = { x: number, y: number }
type Record = { [string]: any }
type Queued = { handler: string, priority: number, turn: number, event: Record }

local native: Record, host: Record = ...

local api: Record, params: Record = host.api, host.params
local number: (value: unknown, call: string) -> number = host.number
local amountFor: (call: string, value: unknown) -> number = host.amountFor

local me: Record = {}
local battle: Record = {}
local memory: Record = {}
local roundMemory: Record = {}

-- The script's globals, which are made anew whenever it starts.
local script: Record = {}
local orders: Record = {}
local radarForBodyIsSet = false
local borrowed: { [string]: boolean } = {}
local queue: { Queued } = {}
-- The priority of the handler that is running.
local handling = -math.huge
-- The coroutine that the host resumes, or nil while the script's top-level code runs.
local main: thread? = nil

local function own(part: string, call: string)
	if borrowed[part] then
		error(`\`{call}\` is for the {part}, which this bot has borrowed`, 0)
	end
end

-- A metatable that turns a Robocode getter, such as `getX`, into an error naming the field. Other missing keys are nil.
local NO_GETTERS = table.freeze({
	__index = function(record: Record, key: unknown): nil
		local wanted = if type(key) == "string" then string.match(key, "^get(%u.*)") else nil
		if wanted ~= nil then
			error(`there is no \`{key}\`, since getters are fields here{native.hint(wanted, record)}`, 0)
		end
		return nil
	end,
})
for _, record in { me, battle, native.rules } :: { Record } do
	setmetatable(record, NO_GETTERS)
end

-- Events

-- Robocode's event priorities, highest first.
local PRIORITIES: { [string]: number } = {
	onBulletFired = 95,
	onMessageReceived = 75,
	onScanReported = 75,
	onRobotDeath = 70,
	onBulletMissed = 60,
	onBulletHitBullet = 55,
	onBulletHit = 50,
	onHitRobot = 40,
	onHitWall = 30,
	onHitByBullet = 20,
	onScannedRobot = 10,
	onTurn = 0,
	onDeath = -1,
	onWin = -1,
}
-- An event that a busy handler keeps waiting for more turns than this is dropped.
local MAX_EVENT_AGE = 2

local function post(handler: string, event: Record)
	local turn, priority = battle.turn, PRIORITIES[handler]
	event.turn = turn
	setmetatable(event, NO_GETTERS)
	local place = #queue + 1
	while place > 1 and queue[place - 1].turn == turn and queue[place - 1].priority < priority do
		queue[place] = queue[place - 1]
		place -= 1
	end
	queue[place] = { handler = handler, priority = priority, turn = turn, event = event }
end

local function handle(queued: Queued)
	local handler: ((Record) -> ())? = script[queued.handler]
	if handler ~= nil then
		handler(queued.event)
	end
end

local function nextAbove(priority: number): Queued?
	while queue[1] ~= nil and queue[1].turn < battle.turn - MAX_EVENT_AGE do
		table.remove(queue, 1)
	end
	for place, queued in queue do
		if queued.priority > priority then
			return table.remove(queue, place)
		end
	end
	return nil
end

-- While one handler waits, only the events of a higher priority get through.
local function dispatch()
	if script.onTurn ~= nil then
		post("onTurn", {})
	end
	local interrupted = handling
	while #queue > 0 do
		local queued = nextAbove(interrupted)
		if queued == nil then
			return
		end
		handling = queued.priority
		handle(queued)
		handling = interrupted
	end
end

-- Restores `handling` after `pcall` or `xpcall`, since a handler whose error was caught has stopped running.
local function caught(interrupted: number, ...: any): ...any
	handling = interrupted
	return ...
end

for name, protect in { pcall = pcall, xpcall = xpcall } :: { [string]: any } do
	api[name] = function(...: any): ...any
		return caught(handling, protect(...))
	end
end

-- The numbers of `Awaited::ALL`.
local AWAITED: { [string]: number } =
	{ distanceRemaining = 1, turnRemaining = 2, gunTurnRemaining = 3, radarTurnRemaining = 4, event = 5 }

-- A caller that would do nothing but call this again says what it has `awaited`, and may not be woken until then.
local function endTurn(call: string, awaited: string?)
	if coroutine.running() ~= main then
		local place = if main == nil then "at the top of the file" else "in a coroutine of the script's own"
		error(`\`{call}\` waits for a turn, so it belongs in \`run\` or a handler, not {place}`, 0)
	end
	if awaited ~= nil and #queue == 0 and script.onTurn == nil then
		orders.awaited = AWAITED[awaited]
	end
	coroutine.yield()
	dispatch()
end

function api.execute()
	endTurn("execute")
end

function api.waitFor(condition: () -> boolean)
	repeat
		endTurn("waitFor")
	until condition()
end

-- Orders

-- Stores an order, and returns false for NaN. A NaN is stored for the engine to report, unless it would replace one.
local function order(name: string, amount: number): boolean
	if amount == amount or orders[name] == nil then
		orders[name] = amount
	end
	return amount == amount
end

-- Defines a blocking call, such as `ahead`, and its non-blocking twin, such as `setAhead`.
local function motion(call: string, twin: string, part: string, remaining: string, sign: number)
	api[twin] = function(amount: number)
		own(part, twin)
		if order(remaining, sign * amountFor(twin, amount)) then
			me[remaining] = orders[remaining]
		end
	end
	api[call] = function(amount: number)
		own(part, call)
		order(remaining, sign * amountFor(call, amount))
		repeat
			endTurn(call, remaining)
		until me[remaining] == 0
	end
	if remaining ~= "distanceRemaining" then
		host.signpost({ [`{call}Radians`] = `{call}(math.deg(…))`, [`{twin}Radians`] = `{twin}(math.deg(…))` })
	end
end

motion("ahead", "setAhead", "movement", "distanceRemaining", 1)
motion("back", "setBack", "movement", "distanceRemaining", -1)
motion("turnRight", "setTurnRight", "movement", "turnRemaining", 1)
motion("turnLeft", "setTurnLeft", "movement", "turnRemaining", -1)
motion("turnGunRight", "setTurnGunRight", "gun", "gunTurnRemaining", 1)
motion("turnGunLeft", "setTurnGunLeft", "gun", "gunTurnRemaining", -1)
motion("turnRadarRight", "setTurnRadarRight", "radar", "radarTurnRemaining", 1)
motion("turnRadarLeft", "setTurnRadarLeft", "radar", "radarTurnRemaining", -1)

for call, limit in { setMaxVelocity = "maxVelocity", setMaxTurnRate = "maxTurnRate" } :: { [string]: string } do
	api[call] = function(amount: number)
		own("movement", call)
		if order(limit, amountFor(call, amount)) then
			me[limit] = amount
		end
	end
end

for _, call in { "setAdjustGunForRobotTurn", "setAdjustRadarForGunTurn", "setAdjustRadarForRobotTurn" } do
	api[call] = function(on: unknown)
		if type(on) ~= "boolean" then
			error(`\`{call}\` takes true or false`, 0)
		end
		orders[call] = on
		-- As in Robocode, the radar's adjustment for the body copies its adjustment for the gun, until it is set.
		radarForBodyIsSet = radarForBodyIsSet or call == "setAdjustRadarForRobotTurn"
		if call == "setAdjustRadarForGunTurn" and not radarForBodyIsSet then
			orders.setAdjustRadarForRobotTurn = on
		end
	end
end

function api.setFire(power: number)
	own("gun", "setFire")
	order("fire", amountFor("setFire", power))
end

function api.fire(power: number)
	own("gun", "fire")
	order("fire", amountFor("fire", power))
	endTurn("fire")
end

function api.setScan()
	orders.scan = true
end

function api.scan()
	orders.scan = true
	endTurn("scan")
end

-- Geometry and prediction

function api.normalRelativeAngle(angle: number): number
	return (number(angle, "normalRelativeAngle") + 180) % 360 - 180
end

function api.normalAbsoluteAngle(angle: number): number
	return number(angle, "normalAbsoluteAngle") % 360
end

function api.distanceTo(from: Point, to: Point): number
	local dx, dy = to.x - from.x, to.y - from.y
	return math.sqrt(dx * dx + dy * dy)
end

function api.headingTo(from: Point, to: Point): number
	return native.heading(to.x - from.x, to.y - from.y)
end

function api.project(from: Point, heading: number, distance: number): Point
	local dx, dy = native.step(number(heading, "project"))
	return { x = from.x + dx * distance, y = from.y + dy * distance }
end

function api.predict(tank: Record, ahead: number?, turn: number?, maxVelocity: number?): Record
	local speedLimit, turnLimit = maxVelocity or tank.maxVelocity, tank.maxTurnRate
	local distance: number? = ahead or tank.distanceRemaining
	-- A scan does not show its tank's orders, so that tank is taken to hold its speed.
	if distance == nil and tank.velocity ~= 0 then
		local velocity = number(tank.velocity, "predict")
		distance, speedLimit = velocity * math.huge, speedLimit or math.abs(velocity)
	end
	local x, y, heading, velocity, distanceRemaining, turnRemaining, overshooting, hitWall = native.predict(
		tank.x,
		tank.y,
		tank.heading,
		tank.velocity,
		distance,
		turn or tank.turnRemaining,
		speedLimit,
		turnLimit,
		tank.overshooting,
		tank.rammed,
		tank.hitWall
	)
	return {
		x = x,
		y = y,
		heading = heading,
		velocity = velocity,
		distanceRemaining = distanceRemaining,
		turnRemaining = turnRemaining,
		maxVelocity = speedLimit,
		maxTurnRate = turnLimit,
		overshooting = overshooting,
		hitWall = hitWall,
	}
end

-- The Rust k-d tree holds the points, and their values stay in Luau.
local function addNeighbour(self: Record, point: { number }, value: unknown)
	self.size = self.tree:add(point)
	self.values[self.size] = value
end

local function nearest(self: Record, point: { number }, count: number): { Record }
	local numbers, distances = self.tree:nearest(point, count)
	local found: { Record } = {}
	for rank = 1, #numbers do
		found[rank] = { value = self.values[numbers[rank]], distance = distances[rank] }
	end
	return found
end

function api.neighbours(): Record
	return { size = 0, tree = native.tree(), values = {}, add = addNeighbour, nearest = nearest }
end

-- Declarations

function api.borrow(bot: string, ...: string)
	host.declaring("borrow")
	native.borrow(bot, ...)
	for _, part in { ... } do
		borrowed[part] = true
	end
end

-- Mistakes that would otherwise be silent or obscure

-- Robocode's calls that have another form here.
host.signpost({
	getX = "me.x",
	getY = "me.y",
	getHeading = "me.heading",
	getVelocity = "me.velocity",
	getEnergy = "me.energy",
	getGunHeading = "me.gunHeading",
	getGunHeat = "me.gunHeat",
	getRadarHeading = "me.radarHeading",
	getDistanceRemaining = "me.distanceRemaining",
	getTurnRemaining = "me.turnRemaining",
	getGunTurnRemaining = "me.gunTurnRemaining",
	getRadarTurnRemaining = "me.radarTurnRemaining",
	getTime = "battle.turn",
	getRoundNum = "battle.round - 1",
	getNumRounds = "battle.rounds",
	getGunCoolingRate = "battle.gunCooling",
	getOthers = "battle.enemies",
	getBattleFieldWidth = "battle.width",
	getBattleFieldHeight = "battle.height",
	getHeadingRadians = "math.rad(me.heading)",
	getGunHeadingRadians = "math.rad(me.gunHeading)",
	getRadarHeadingRadians = "math.rad(me.radarHeading)",
	fireBullet = "fire",
	setFireBullet = "setFire",
	doNothing = "execute",
	setColor = "setColour",
	setColors = "setColour",
	stop = "setAhead(0)",
})

-- Robocode's handlers that have another form here.
local OTHER_HANDLERS: { [string]: string } = {
	onPaint = "`onTurn`",
	onStatus = "`onTurn`",
	onCustomEvent = "`onTurn` or `waitFor`",
	onRoundEnded = "`onWin` and `onDeath`",
	onBattleEnded = "`onWin` and `onDeath`",
}

-- Returns warnings about functions that look like handlers but will never be called, or about a bot that does nothing.
local function checkHandlers(localFunctions: { string }): { string }
	local acts, mistakes = script.run ~= nil or next(borrowed) ~= nil, {}
	for name, value in script do
		acts = acts or PRIORITIES[name] ~= nil
		if OTHER_HANDLERS[name] ~= nil then
			table.insert(mistakes, `\`{name}\` is never called here; use {OTHER_HANDLERS[name]}`)
		elseif type(value) == "function" and PRIORITIES[name] == nil and string.find(tostring(name), "^on%u") then
			local hint = native.hint(name, PRIORITIES)
			table.insert(mistakes, `\`{name}\` is no handler, so make it local if it is your own{hint}`)
		end
	end
	table.sort(mistakes)
	if not acts then
		table.insert(
			mistakes,
			"this bot does nothing: it has no global `run`, handler or Jrobots `main`, and borrows no part"
		)
	end
	for _, name in localFunctions do
		if PRIORITIES[name] ~= nil and script[name] == nil then
			table.insert(mistakes, `\`{name}\` is local, so no event reaches it; take out \`local\``)
		end
	end
	return mistakes
end

-- What the host calls

host.me, host.battle, host.post = me, battle, post

function host.isRunning(): boolean
	return main ~= nil
end

function host.startRound(round: number)
	battle.round = round
	roundMemory, queue = {}, {}
	table.clear(orders)
	radarForBodyIsSet = false
end

-- Adds the runtime's tables to the globals of a script that is about to start.
function host.installGlobals(globals: Record)
	globals._G, globals.me, globals.battle, globals.params = globals, me, battle, params
	globals.memory, globals.roundMemory = memory, roundMemory
	script, borrowed, handling, main = globals, {}, -math.huge, nil
end

-- The body of a script's coroutine, which runs until the round ends or the script is reloaded.
function host.live(top: () -> (), localFunctions: { string })
	top()
	-- `memory = {}` is a natural thing to write, and would quietly lose everything.
	if script.memory ~= memory or script.roundMemory ~= roundMemory then
		error("`memory` and `roundMemory` cannot be replaced; set their fields, as in `memory.hits = 0`", 0)
	end
	main = coroutine.running()
	-- The host looks at the declarations here, and goes on at once.
	coroutine.yield(checkHandlers(localFunctions))
	dispatch()
	local run: (() -> ())? = script.run
	if run ~= nil then
		run()
	end
	while true do
		endTurn("execute", "event")
	end
end

-- Handles one of a round's last events in its own coroutine, dropped if it waits. Returns true when none is left.
function host.handleLast(): boolean
	local queued = table.remove(queue, 1)
	if queued ~= nil then
		main = coroutine.running()
		handle(queued)
	end
	return queued == nil
end

function host.sense(turn: number, enemies: number, energy: number, gunHeading: number, gunHeat: number, ...: any)
	battle.turn, battle.enemies, me.energy, me.gunHeading, me.gunHeat = turn, enemies, energy, gunHeading, gunHeat
	me.radarHeading, me.gunTurnRemaining, me.radarTurnRemaining = ...
end

function host.senseBody(x: number, y: number, heading: number, velocity: number, ...: any)
	me.x, me.y, me.heading, me.velocity = x, y, heading, velocity
	me.distanceRemaining, me.turnRemaining, me.maxVelocity, me.maxTurnRate, me.overshooting, me.rammed, me.hitWall = ...
end

function host.sighted(handler: string, id: number, teammate: boolean, x: number, y: number, ...: number)
	local heading, velocity, energy, distance, absoluteBearing, bearing = ...
	post(handler, {
		id = id,
		teammate = teammate,
		x = x,
		y = y,
		heading = heading,
		velocity = velocity,
		energy = energy,
		distance = distance,
		absoluteBearing = absoluteBearing,
		bearing = bearing,
	})
end

function host.takeOrders(): ...any
	local given = orders
	orders = {}
	return given.distanceRemaining,
		given.turnRemaining,
		given.gunTurnRemaining,
		given.radarTurnRemaining,
		given.fire,
		given.scan,
		given.maxVelocity,
		given.maxTurnRate,
		given.setAdjustGunForRobotTurn,
		given.setAdjustRadarForGunTurn,
		given.setAdjustRadarForRobotTurn,
		given.awaited
end
