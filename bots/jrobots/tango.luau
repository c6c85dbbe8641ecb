-- Jrobots: the veteran. Each of its habits is a switch, and docs/jrobots.md says what each is worth.

setColour("#4cc9f0")

parameter("distance", 620, { min = 100, max = 740, unit = "m", help = "The distance for hold_distance" })
parameter("spacing", 90, { min = 20, max = 300, unit = "m", help = "The distance that it keeps from its friends" })

local function habit(name: string, help: string)
	parameter(name, true, { help = help })
end

habit("keep_moving", "Starts at once and holds 15 m/s. Without this it waits for a fix, and cruises at 9")
habit("avoid_walls", "Turns before a wall, and not only after it")
parameter("hold_distance", false, { help = "Keeps one distance, which makes it easier to hit" })
habit("use_reach", "Fires at up to 735 m, since a blast reaches further than a missile, and stays out of corners")
habit("weave", "Never runs straight for long, least of all up close")
habit("dodge", "Turns aside, never back, just as the enemy's reload ends")
habit("flock", "Stays near its friends, but outside one blast")
habit("temper", "With hold_distance, attacks when it is ahead, and plays for a draw when it is behind")
habit("shelter", "With hold_distance, the weakest of a side hang back behind the others")
habit("search_near", "Looks for its target around the last fix, and not by sweeping")
habit("sharpen", "Halves a fix's angle with an overlapping scan")
habit("share_sightings", "Partners' fixes go into one picture")
habit("filter", "Weighs every sample by its noise, and does not just take the latest")
habit("fire_at_once", "Fires the moment it can. Without this it takes a fifth of a second longer")
habit("stay_legal", "Expects no speed above 30 m/s, and nobody outside the field")
habit("caution", "Leads less when it is unsure of the velocity")
habit("weigh_self", "Inside 40 m, picks the range that hurts the enemy most for what it costs")
habit("patterns", "Replays what followed the most similar stretch of an enemy's driving")
habit("predictors", "Tries several aims on every shot, and uses the one that would have hit")
habit("share_target", "The side shoots at one enemy until it is finished")
habit("spare_friends", "Never fires where a friend could be")

local MISSILE_SPEED, REACH, BLAST_RADIUS, TOP_SPEED, CRUISE, RELOAD = 300, 700, 40, 30, 15, 1
-- What has not been seen or heard from for this many seconds is gone.
local STALE = 0.5

type Mate = { x: number, y: number, t: number, damage: number }

-- What is believed of an enemy. `spread`, `skew` and `doubt` are the covariances of its position, of its position
-- with its velocity, and of its velocity.
type Track = {
	x: number,
	y: number,
	vx: number,
	vy: number,
	t: number,
	spread: { number },
	skew: { number },
	doubt: { number },
	-- Its position at the latest beat, and how it moved from each beat to the next.
	mark: Vector,
	strides: { Vector },
	-- The damage that the side believes it to have.
	damage: number,
}

local here, hurt = JJVector(), 0
local ownTracks: { Track } = {}
local target: Track? = nil

local function distance(a: Point, b: Point): number
	local dx, dy = a.x - b.x, a.y - b.y
	return math.sqrt(dx * dx + dy * dy)
end

local function bearingOf(spot: Point): number
	return math.deg(math.atan2(spot.y - here.y, spot.x - here.x))
end

local function angleBetween(a: number, b: number): number
	return math.abs((a - b + 180) % 360 - 180)
end

local function isFresh(report: { read t: number }): boolean
	return report.t > here.t - STALE
end

local mates: { Mate } = {}

local function report()
	shared.mates[id() + 1] = { x = here.x, y = here.y, t = here.t, damage = hurt }
	table.clear(mates)
	for number, mate in shared.mates :: { Mate } do
		if number ~= id() + 1 and isFresh(mate) then
			table.insert(mates, mate)
		end
	end
end

-- Filtering

-- Seconds between the samples that patterns are made of.
local BEAT = 0.25
-- How fast the variance of a velocity grows, for a robot that can turn on the spot.
local AGILITY = 150

local function coast(track: Track)
	local dt, a, b, c = here.t - track.t, track.spread, track.skew, track.doubt
	track.x, track.y, track.t = track.x + track.vx * dt, track.y + track.vy * dt, here.t
	a[1] += dt * (2 * b[1] + dt * c[1])
	a[2] += dt * (b[2] + b[3] + dt * c[2])
	a[3] += dt * (2 * b[4] + dt * c[3])
	b[1], b[2], b[3], b[4] = b[1] + dt * c[1], b[2] + dt * c[2], b[3] + dt * c[2], b[4] + dt * c[3]
	c[1], c[3] = c[1] + AGILITY * dt, c[3] + AGILITY * dt
end

-- Kalman's update, for a fix's position along the unit vector (ux, uy).
local function correct(track: Track, fix: Point, ux: number, uy: number, noise: number)
	local a, b, c = track.spread, track.skew, track.doubt
	local px, py = a[1] * ux + a[2] * uy, a[2] * ux + a[3] * uy
	local vx, vy = b[1] * ux + b[3] * uy, b[2] * ux + b[4] * uy
	local weight = 1 / (px * ux + py * uy + noise)
	local surprise = ((fix.x - track.x) * ux + (fix.y - track.y) * uy) * weight
	track.x, track.y = track.x + px * surprise, track.y + py * surprise
	track.vx, track.vy = track.vx + vx * surprise, track.vy + vy * surprise
	a[1], a[2], a[3] = a[1] - px * px * weight, a[2] - px * py * weight, a[3] - py * py * weight
	b[1], b[2] = b[1] - px * vx * weight, b[2] - px * vy * weight
	b[3], b[4] = b[3] - py * vx * weight, b[4] - py * vy * weight
	c[1], c[2], c[3] = c[1] - vx * vx * weight, c[2] - vx * vy * weight, c[3] - vy * vy * weight
end

local function tracks(): { Track }
	return if params.share_sightings then shared.tracks else ownTracks
end

local function trackAt(fix: Vector): Track
	local found, least = nil, 8 + distance(fix, here) / 60
	for _, track in tracks() do
		local miss = distance(track, fix) - TOP_SPEED * (here.t - track.t)
		if miss < least and isFresh(track) then
			found, least = track, miss
		end
	end
	if found ~= nil then
		return found
	end
	local track: Track = {
		x = fix.x,
		y = fix.y,
		vx = 0,
		vy = 0,
		t = here.t,
		spread = { 100, 0, 100 },
		skew = { 0, 0, 0, 0 },
		doubt = { 200, 0, 200 },
		mark = fix,
		strides = {},
		damage = 0,
	}
	table.insert(tracks(), track)
	return track
end

-- Takes in a fix whose bearing is good to `width` degrees.
local function record(range: number, degrees: number, width: number): Track
	local way = Polar(1, degrees, 0)
	local fix = here:plus(way:mult(range))
	local track = trackAt(fix)
	coast(track)
	if params.filter then
		-- A bearing's rounding is much the same from one tick to the next, so each counts for little.
		correct(track, fix, way.x, way.y, 0.3)
		correct(track, fix, -way.y, way.x, 0.3 + (range * math.rad(width)) ^ 2)
	else
		track.x, track.y, track.doubt = fix.x, fix.y, { 0, 0, 0 }
	end
	if here.t >= track.mark.t + BEAT - 0.011 then
		local mark = JJVector(track.x, track.y, here.t)
		local stride = mark:minus(track.mark):velocity()
		table.insert(track.strides, stride)
		track.mark = mark
		if not params.filter then
			local before = track.strides[#track.strides - 1] or stride
			track.vx, track.vy = (stride.x + before.x) / 2, (stride.y + before.y) / 2
		end
	end
	return track
end

-- Seeing

-- The nearest enemy in each sector of 10 degrees, roughly.
local echoes: { [number]: Vector } = {}
local sector = 0

-- A scan that reads 0 for a friend.
local function look(degrees: number, width: number): number
	local range = scan(degrees, width)
	for _, mate in mates do
		if
			math.abs(distance(mate, here) - range) < 2
			and angleBetween(bearingOf(mate), degrees) < width / 2 + 60 / range
		then
			return 0
		end
	end
	return range
end

-- Looks outwards from a bearing, a degree at a time, for an enemy at about this range.
local function pinpoint(middle: number, spread: number, expected: number, leeway: number): Track?
	for step = 1, 2 * spread + 1 do
		local degrees = middle + step // 2 * (if step % 2 == 0 then 1 else -1)
		local range = look(degrees, 1)
		if range > 0 and math.abs(range - expected) < leeway then
			if not params.sharpen then
				return record(range + 0.5, degrees, 1)
			end
			local half = if math.abs(scan(degrees + 1, 2) - range) <= 1 then 0.25 else -0.25
			return record(range + 0.5, degrees + half, 0.5)
		end
	end
	return nil
end

local function follow(track: Track): Track?
	local age = here.t - track.t
	local expected = { x = track.x + track.vx * age, y = track.y + track.vy * age }
	local range = distance(expected, here)
	local spread = math.min(8, 2 + 200 // math.max(range, 1))
	return pinpoint(round(bearingOf(expected)), spread, range, 10 + TOP_SPEED * age)
end

-- Goes on round the circle, and takes one fix on an enemy that is nearer than `limit`.
local function sweep(sectors: number, limit: number)
	for _ = 1, sectors do
		sector = (sector + 10) % 360
		local range = look(sector, 11)
		echoes[sector] = if range > 0 then here:plus(Polar(range, sector, 0)) else nil :: any
		if range > 0 and range < limit then
			pinpoint(sector, 5, range, 3)
			return
		end
	end
end

local function chooseTarget()
	local known, best, least = tracks(), nil, math.huge
	for index = #known, 1, -1 do
		local track = known[index]
		local cost = distance(track, here) - (if track == target then 60 else 0)
		if params.share_target and distance(track, here) < REACH then
			local isFocus = shared.focus ~= nil and distance(track, shared.focus) < 20
			cost -= 3 * track.damage + (if isFocus then 300 else 0)
		end
		if not isFresh(track) then
			table.remove(known, index)
		elseif cost < least then
			best, least = track, cost
		end
	end
	target = best
	if shared.focus == nil or not isFresh(shared.focus) then
		shared.focus = best
	end
end

local function see()
	local focus: Track? = shared.focus
	if
		params.share_target
		and focus ~= nil
		and focus ~= target
		and distance(focus, here) < REACH
		and sector % 90 == 0
	then
		follow(focus)
	end
	local followed = if target ~= nil and params.search_near then follow(target) else nil
	if followed ~= nil then
		sweep(3, distance(followed, here) - 60)
	else
		sweep(18, math.huge)
	end
	chooseTarget()
	estimate(target)
end

-- Shooting

type Shot = { track: Track, lands: number, aims: { Vector }, fired: Vector }

-- Each predictor but the last takes this much of the enemy's velocity.
local LEADS = { 0, 0.3, 0.55, 0.8, 1 }
local USUAL_PREDICTOR, PATTERN_PREDICTOR = 4, #LEADS + 1
local PATTERN_BEATS, BEATS_SEARCHED = 8, 400

local shots: { Shot } = {}
local loadedAt = RELOAD

local function blast(miss: number): number
	return if miss < 5 then 10 elseif miss < 20 then 5 elseif miss < BLAST_RADIUS then 3 else 0
end

-- The same with soft edges, for a miss that is itself a guess.
local function likelyBlast(miss: number): number
	return (blast(miss - 3) + blast(miss - 1) + blast(miss + 1) + blast(miss + 3)) / 4
end

local function linearAim(track: Track, lead: number): Vector
	local course = JJVector(track.vx, track.vy)
	local squared = course:dot(course)
	if params.stay_legal and squared > TOP_SPEED ^ 2 then
		lead *= TOP_SPEED / course:mag()
	end
	if params.caution then
		lead *= (squared + 1) / (squared + 1 + (track.doubt[1] + track.doubt[3]) / 8)
	end
	local now = JJVector(track.x, track.y):plus(course:mult(here.t - track.t))
	local aim = now
	for _ = 1, 3 do
		aim = now:plus(course:mult(lead * aim:dist(here) / MISSILE_SPEED))
	end
	return aim
end

-- The stretch that is most like the latest when turned to match it: where it ends, and by how many degrees.
local function findPattern(strides: { Vector }, beatsAhead: number): (number?, number)
	local last, found, turn, least = #strides, nil, 0, math.huge
	for finish = math.max(PATTERN_BEATS, last - BEATS_SEARCHED), last - beatsAhead do
		local along, across, size = 0, 0, 0
		for back = 0, PATTERN_BEATS - 1 do
			local new, old = strides[last - back], strides[finish - back]
			along, across = along + new.x * old.x + new.y * old.y, across + new.y * old.x - new.x * old.y
			size += old.x * old.x + old.y * old.y
		end
		local unlikeness = size - 2 * math.sqrt(along * along + across * across)
		if unlikeness <= least then
			found, turn, least = finish, math.deg(math.atan2(across, along)), unlikeness
		end
	end
	return found, turn
end

local function patternAim(track: Track): Vector?
	local seconds = distance(track, here) / MISSILE_SPEED + here.t - track.mark.t
	local beats = math.ceil(seconds / BEAT)
	local finish, turn = findPattern(track.strides, beats)
	if finish == nil then
		return nil
	end
	local driven = JJVector()
	for beat = 1, beats do
		driven = driven:plus(track.strides[finish + beat]:mult(math.min(BEAT, seconds - (beat - 1) * BEAT)))
	end
	return track.mark:plus(driven:rotate(turn))
end

local function predict(track: Track): { Vector }
	local aims: { Vector } = {}
	for predictor, lead in LEADS do
		aims[predictor] = linearAim(track, lead)
	end
	aims[PATTERN_PREDICTOR] = (if params.patterns then patternAim(track) else nil) or aims[USUAL_PREDICTOR]
	for _, aim in if params.stay_legal then aims else {} :: { Vector } do
		aim:set(math.clamp(aim.x, 0, 1000), math.clamp(aim.y, 0, 1000))
	end
	return aims
end

local function bestPredictor(): number
	local best = USUAL_PREDICTOR
	for predictor, score in memory.scores :: { number } do
		best = if score > memory.scores[best] then predictor else best
	end
	return if params.predictors then best elseif params.patterns then PATTERN_PREDICTOR else USUAL_PREDICTOR
end

local function judgeShots()
	for index = #shots, 1, -1 do
		local shot = shots[index]
		if shot.lands <= here.t and table.remove(shots, index) and isFresh(shot.track) then
			shot.track.damage += likelyBlast(distance(shot.fired, shot.track))
			for predictor, aim in shot.aims do
				memory.scores[predictor] = 0.98 * memory.scores[predictor] + likelyBlast(distance(aim, shot.track))
			end
		end
	end
end

-- No friend drives faster than CRUISE, so none further than this from a blast can get into it.
local function endangersAFriend(spot: Point, seconds: number): boolean
	for _, mate in mates do
		if distance(mate, spot) < BLAST_RADIUS + 2 + CRUISE * (seconds + here.t - mate.t) then
			return true
		end
	end
	return false
end

-- The range along a bearing that does the most good, if any does.
local function chooseRange(degrees: number, wanted: number): number?
	local best, most, drift = nil, 0, velocity()
	for step = 1, 19 do
		local miss = 4 * (step // 2) * (if step % 2 == 0 then 1 else -1)
		local range = round(math.clamp(wanted + miss, 0, REACH))
		local spot, seconds = here:plus(Polar(range, degrees)), range / MISSILE_SPEED
		local worth = likelyBlast(math.abs(range - wanted))
		if params.weigh_self then
			worth -= blast(spot:dist(here:plus(drift:mult(seconds))) - 3)
		end
		if worth > most and not (params.spare_friends and endangersAFriend(spot, seconds)) then
			best, most = range, worth
		end
	end
	return best
end

local function shoot(track: Track)
	local aims, predictor = predict(track), bestPredictor()
	local degrees, wanted = round(bearingOf(aims[predictor])), aims[predictor]:dist(here)
	local range = if wanted < (if params.use_reach then REACH + 35 else REACH)
		then chooseRange(degrees, wanted)
		else nil
	if range == nil then
		loadedAt = here.t + 0.1
	elseif cannon(degrees, range) == 1 then
		loadedAt = here.t + (if params.fire_at_once then RELOAD else RELOAD + 0.2)
		local fired = here:plus(Polar(range, degrees))
		table.insert(shots, { track = track, lands = here.t + range / MISSILE_SPEED, aims = aims, fired = fired })
		watch("predictor", predictor)
	end
end

-- Moving

-- It judges a heading by where that leads in this many seconds.
local LOOK_AHEAD = 2

local course, nextTurn = rand(360), 0
-- The part of a second at which the enemy fires. Everyone is first loaded at 1 s.
local enemyBeat = 0

local function roomAt(x: number, y: number): number
	return math.min(x, y, 1000 - x, 1000 - y)
end

local function wantedDistance(track: Track): number
	local wanted, lead = params.distance, track.damage - hurt
	if params.temper and lead > 25 then
		wanted -= 120
	elseif params.temper and lead < -10 then
		wanted = REACH + 2 * BLAST_RADIUS
	end
	for _, mate in if params.shelter then mates else {} :: { Mate } do
		if hurt > mate.damage + 15 then
			return math.max(wanted, params.distance + 120)
		end
	end
	return wanted
end

-- In metres of being out of place.
local function cost(spot: Vector, wanted: number): number
	local total = 0
	if params.hold_distance and target ~= nil then
		total += math.max(0, distance(spot, target) - wanted)
		local crowding, count = math.max(0, wanted - distance(spot, target)) ^ 2, 1
		for _, echo in echoes do
			local nearness = math.max(0, wanted - distance(spot, echo))
			crowding, count = crowding + nearness ^ 2, count + math.sign(nearness)
		end
		total += math.sqrt(crowding / count)
	end
	if params.avoid_walls then
		total += 3 * math.max(0, 30 - roomAt(spot.x, spot.y))
	end
	if params.use_reach then
		total += 1.5 * math.max(0, distance(spot, { x = 500, y = 500 }) - 540)
	end
	if params.flock and #mates > 0 then
		local nearest = math.huge
		for _, mate in mates do
			nearest = math.min(nearest, distance(spot, mate))
		end
		total += math.max(0, params.spacing - nearest) + 0.3 * math.max(0, nearest - 2 * params.spacing)
	end
	return total
end

local function turn()
	local wanted, from, least = if target ~= nil then wantedDistance(target) else 0, course, math.huge
	for degrees = from + rand(15), from + 359, 15 do
		local change = angleBetween(degrees, from)
		local awkwardness = if params.dodge and here.t > 0 then math.max(0, 70 - change, change - 130) else 0
		local total = cost(here:plus(Polar(CRUISE * LOOK_AHEAD, degrees)), wanted)
			+ 2 * awkwardness
			+ 25 * math.random()
		if total < least then
			course, least = degrees % 360, total
		end
	end
	local range = if target ~= nil then distance(target, here) else REACH
	nextTurn = here.t + (if params.weave then math.clamp(range / 400, 0.6, 1.5) * (1 + math.random()) else 5)
	if params.dodge then
		nextTurn = math.min(nextTurn, here.t + 0.3 + (enemyBeat + 0.02 - here.t - 0.3) % RELOAD)
	end
end

local function move()
	local step, isStill = Polar(3, course), actual_speed() == 0
	local isBlocked = (params.avoid_walls or isStill) and roomAt(here.x + step.x, here.y + step.y) < 0
	if isBlocked then
		course = round(bearingOf({ x = 500, y = 500 }))
	elseif here.t >= nextTurn then
		turn()
	end
	if params.keep_moving or target ~= nil then
		drive(course, if params.keep_moving then 50 else 30)
	end
end

function main()
	shared.mates, shared.tracks = shared.mates or {}, shared.tracks or {}
	memory.scores = memory.scores or table.create(PATTERN_PREDICTOR, 0)
	while true do
		local before = hurt
		here, hurt = location(), damage()
		report()
		see()
		judgeShots()
		local enemy = target :: Track?
		if enemy ~= nil then
			if hurt > before + 2 then
				-- It was fired a flight ago. Turning a little late is safer than a little early.
				enemyBeat = here.t - distance(enemy, here) / MISSILE_SPEED + 0.06
			end
			if here.t > loadedAt - 0.01 then
				shoot(enemy)
			end
		end
		move()
		wait()
	end
end
