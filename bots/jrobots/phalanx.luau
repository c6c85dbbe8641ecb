-- Jrobots: flocks on a zigzag at the fastest speed that can turn, leads its shots, and spares its friends.

setColour("#ff9f43")
parameter("leg", 1.5, { min = 0.3, max = 5, unit = "s", help = "How long each stroke of the zigzag lasts" })

local MISSILE_SPEED, BLAST_RADIUS = 300, 40

-- The enemy's bearing, its recent fixes, oldest first, and its velocity over them.
local bearing = 0
local fixes: { Vector } = {}
local course = JJVector()

local function isNearAFriend(spot: Vector, margin: number): boolean
	for friend, place in shared.places do
		-- The dead stop reporting.
		if friend ~= id() and place.t > shared.places[id()].t - 1 and spot:dist(place) < margin then
			return true
		end
	end
	return false
end

-- The nearest enemy in a sector of 11 degrees, if there is one there and no friend hides it.
local function pinpoint(middle: number): Vector?
	local nearest = scan(middle, 11)
	for step = 1, if nearest > 0 then 11 else 0 do
		local degrees = middle + step // 2 * (-1) ^ step
		local range = scan(degrees, 1)
		if range > 0 and range <= nearest + 2 then
			local fix = location():plus(Polar(range, degrees, 0))
			return if isNearAFriend(fix, 3 + range / 100) then nil else fix
		end
	end
	return nil
end

local function follow(fix: Vector, here: Vector)
	if #fixes > 0 and fix:dist(fixes[#fixes]) > 30 then
		table.clear(fixes)
	end
	table.insert(fixes, fix)
	while fixes[1].t < fix.t - 1 do
		table.remove(fixes, 1)
	end
	bearing = round(fix:minus(here):angle())
	course = if fix.t - fixes[1].t > 0.3 then fix:minus(fixes[1]):velocity() else JJVector()
	estimate(fix)
end

local function lead(fix: Vector, here: Vector): Vector
	local aim = fix
	for _ = 1, 3 do
		aim = fix:plus(course:mult(aim:dist(here) / MISSILE_SPEED))
	end
	return JJVector(math.clamp(aim.x, 0, 1000), math.clamp(aim.y, 0, 1000))
end

-- Outwards from where the enemy last was.
local function search(): Vector?
	for step = 1, 36 do
		local fix = pinpoint(bearing + 10 * (step // 2) * (-1) ^ step)
		if fix ~= nil then
			return fix
		end
	end
	return nil
end

-- Each robot has its own place around the side's waypoint, and the first to reach it picks the next.
local function zigzag(here: Vector)
	local place = Polar(12 * getFriendsCount(), 360 * id() / getFriendsCount())
	local waypoint: Vector? = shared.waypoint
	if waypoint == nil or here:dist(waypoint:plus(place)) < 30 then
		shared.waypoint = JJVector(150 + rand(700), 150 + rand(700))
	end
	local swing = if here.t // params.leg % 2 == 0 then 45 else -45
	local way = Polar(20, shared.waypoint:plus(place):minus(here):angle() + swing)
	local ahead = here:plus(way)
	local isClear = math.min(ahead.x, ahead.y, 1000 - ahead.x, 1000 - ahead.y) > 0
	drive(way:angle() - (if isClear then 0 else swing), 50)
end

function main()
	shared.places = shared.places or {}
	while true do
		shared.places[id()] = location()
		zigzag(shared.places[id()])
		local fix, here = search(), location()
		if fix ~= nil then
			follow(fix, here)
			local aim = lead(fix, here)
			if aim:dist(here) < 740 and not isNearAFriend(aim, BLAST_RADIUS + 10) then
				cannon(aim:minus(here))
			end
		end
		wait()
	end
end
