-- A whole wave surfer in Luau. It finds its own waves, learns where it is hit, and dodges.

setColour("#b5e655")
parameter("distance", 550, { min = 100, max = 900, unit = "units", help = "How far it tries to keep from the enemy." })
parameter("wallStick", 140, { min = 60, max = 250, unit = "units", help = "How far ahead it feels for walls." })
parameter("decay", 0.95, { min = 0.5, max = 1, help = "How much of what it knew is kept after each hit." })
parameter("bulletPower", 1.9, { min = 0.1, max = 3, help = "The power of its shots." })

local BINS = 47
local MARGIN = rules.HALF_TANK + 4

-- What it saw on one turn.
type Sight = { enemy: Scan, bearing: number, direction: number, lateral: number }

-- `memory` lasts the battle and `roundMemory` the round, and both survive saving this file.
memory.segments = memory.segments or {}
roundMemory.waves, roundMemory.sights = roundMemory.waves or {}, roundMemory.sights or {}
local waves: { Wave } = roundMemory.waves
local sights: { Sight } = roundMemory.sights
local orbit = 1 -- Clockwise, or -1.
local explained = 0 -- The change in the enemy's energy that was not a shot.

-- Danger

local function binAt(wave: Wave, heading: number): number
	local guessFactor = normalRelativeAngle(heading - wave.bearing) / rules.escapeAngle(wave.power) * wave.direction
	return (math.clamp(guessFactor, -1, 1) + 1) / 2 * (BINS - 1) + 1
end

local function fear(bins: { number }, place: number)
	for bin = 1, BINS do
		bins[bin] = bins[bin] * params.decay + 1 / (1 + (bin - place) ^ 2 / 2)
	end
end

-- Guns aim by how fast their target crosses, so each speed has its own bins. All start out fearing head-on shots.
local function segment(lateral: number): { number }
	local key = math.abs(lateral) // 2.7
	if memory.segments[key] == nil then
		memory.segments[key] = table.create(BINS, 0)
		fear(memory.segments[key], (BINS + 1) / 2)
	end
	return memory.segments[key]
end

-- Waves

-- How many turns after `turn` a wave will reach a point.
local function turnsTo(wave: Wave, point: Point, turn: number): number
	return distanceTo(wave, point) / rules.bulletSpeed(wave.power) - (turn - wave.fired)
end

-- A drop seen now is a bullet that left the enemy's last position, aimed with what it saw the turn before.
local function findShot(enemy: Scan)
	local last, aimed = sights[#sights], sights[#sights - 1]
	if aimed == nil then
		return
	end
	local power = last.enemy.energy + explained - enemy.energy
	if enemy.velocity == 0 and math.abs(last.enemy.velocity) > 2 then
		power -= rules.wallDamage(math.min(math.abs(last.enemy.velocity) + 1, rules.MAX_VELOCITY))
	end
	if power > rules.MIN_POWER - 1e-6 and power < rules.MAX_POWER + 1e-6 and last.enemy.energy > 0 then
		table.insert(waves, {
			shooter = enemy.id,
			x = last.enemy.x,
			y = last.enemy.y,
			fired = last.enemy.turn,
			power = power,
			bearing = aimed.bearing,
			direction = aimed.direction,
			danger = segment(aimed.lateral),
		})
	end
end

-- A bullet that shows itself says where on its wave the enemy aimed.
local function learn(bullet: Bullet)
	for index, wave in waves do
		if wave.shooter == bullet.owner and math.abs(turnsTo(wave, bullet, battle.turn)) < 2.5 then
			fear(wave.danger :: { number }, binAt(wave, bullet.heading))
			table.remove(waves, index)
			return
		end
	end
end

function onHitByBullet(event: HitByBullet)
	explained += rules.bulletRefund(event.bullet.power)
	learn(event.bullet)
end

function onBulletHitBullet(event: BulletHitBullet)
	learn(event.hitBullet)
end

function onBulletHit(event: BulletHit)
	explained -= rules.bulletDamage(event.bullet.power)
end

function onHitRobot()
	explained -= rules.RAM_DAMAGE
end

-- Driving

local function isInside(point: Point): boolean
	return math.min(point.x, point.y, battle.width - point.x, battle.height - point.y) > MARGIN
end

-- The distance and the turn that circle a point. Walls bend the course towards it.
local function steer(tank: Motion, centre: Point, way: number): (number, number)
	local retreat = math.clamp((1 - distanceTo(centre, tank) / params.distance) * 80, -15, 45)
	local course = headingTo(centre, tank) + way * (90 - retreat)
	for _ = 1, 45 do
		if isInside(project(tank, course, params.wallStick)) then
			break
		end
		course += way * 4
	end
	local turn = normalRelativeAngle(course - tank.heading)
	if math.abs(turn) > 90 then
		return -100, normalRelativeAngle(turn + 180)
	end
	return 100, turn
end

-- The tank on each turn until a wave reaches it, and the danger of where that is.
local function imagine(wave: Wave, way: number, speed: number): ({ Motion }, number)
	local path: { Motion } = { me }
	while turnsTo(wave, path[#path], battle.turn + #path - 1) > 1 do
		local distance, turn = steer(path[#path], wave, way)
		table.insert(path, predict(path[#path], distance, turn, speed))
	end
	local spot, bins = path[#path], wave.danger :: { number }
	return path, bins[math.round(binAt(wave, headingTo(wave, spot)))] / distanceTo(wave, spot) * 500
end

local function surf(enemy: Scan)
	local first: Wave? = nil
	for index = #waves, 1, -1 do
		local turns = turnsTo(waves[index], me, battle.turn)
		if turns < -4 then
			table.remove(waves, index)
		elseif turns > 1 and (first == nil or turns < turnsTo(first, me, battle.turn)) then
			first = waves[index]
		end
	end
	showWaves(waves)

	local best = { way = orbit, speed = rules.MAX_VELOCITY }
	if first ~= nil then
		local plans = { best, { way = -orbit, speed = rules.MAX_VELOCITY }, { way = orbit, speed = 0 } }
		local paths: { { Motion } }, dangers: { number }, least = {}, {}, math.huge
		for index, plan in plans do
			paths[index], dangers[index] = imagine(first, plan.way, plan.speed)
			if dangers[index] < least then
				best, least = plan, dangers[index]
			end
		end
		for index, plan in plans do
			showPath(paths[index], dangers[index], plan == best)
		end
		watch("danger", least)
	end
	local distance, turn = steer(me, first or enemy, best.way)
	orbit = best.way
	setAhead(distance)
	setTurnRight(turn)
	setMaxVelocity(best.speed)
end

function onScannedRobot(enemy: Scan)
	findShot(enemy)
	explained = 0
	local lateral = -me.velocity * math.sin(math.rad(me.heading - enemy.absoluteBearing))
	local kept = if #sights > 0 then sights[#sights].direction else 1
	local direction, bearing = if lateral == 0 then kept else math.sign(lateral), enemy.absoluteBearing + 180
	table.insert(sights, { enemy = enemy, bearing = bearing, direction = direction, lateral = lateral })
	surf(enemy)

	setTurnRadarRight(2 * normalRelativeAngle(enemy.absoluteBearing - me.radarHeading))
	setTurnGunRight(normalRelativeAngle(headingTo(predict(me), enemy) - me.gunHeading))
	if me.energy > params.bulletPower + 0.1 then
		setFire(params.bulletPower)
	end
end

function run()
	setAdjustGunForRobotTurn(true)
	setAdjustRadarForGunTurn(true)
	setAdjustRadarForRobotTurn(true)
	while true do
		turnRadarRight(math.huge)
	end
end
