-- The types of wavetank's script API, for editors. docs/script-api.md describes it.
-- With luau-lsp, list this file under `luau-lsp.types.definitionFiles`.
--
-- Angles are in degrees and clockwise, and heading 0 is north. The origin is the bottom left corner.

export type Point = { read x: number, read y: number }

-- A tank, as far as its driving goes.
export type Motion = {
	read x: number,
	read y: number,
	read heading: number,
	read velocity: number,
}

export type Prediction = {
	x: number,
	y: number,
	heading: number,
	velocity: number,
	distanceRemaining: number,
	turnRemaining: number,
	hitWall: boolean,
}

export type Bullet = { id: number, owner: number, x: number, y: number, heading: number, power: number }

-- Events, each named for its handler. A Scan goes to onScannedRobot and onScanReported.

export type Scan = {
	turn: number,
	id: number,
	teammate: boolean,
	x: number,
	y: number,
	heading: number,
	velocity: number,
	energy: number,
	distance: number,
	bearing: number,
	absoluteBearing: number,
}
export type BulletFired = { turn: number, bullet: Bullet }
export type BulletHit = { turn: number, bullet: Bullet, id: number, energy: number }
export type BulletMissed = { turn: number, bullet: Bullet }
export type BulletHitBullet = { turn: number, bullet: Bullet, hitBullet: Bullet }
export type HitByBullet = { turn: number, bullet: Bullet, bearing: number }
export type HitWall = { turn: number, bearing: number }
export type HitRobot = { turn: number, id: number, bearing: number, energy: number, myFault: boolean }
export type RobotDeath = { turn: number, id: number }
export type MessageReceived = { turn: number, sender: number, message: any }

-- State

declare me: {
	id: number,
	teammates: { number },
	x: number,
	y: number,
	heading: number,
	velocity: number,
	energy: number,
	gunHeading: number,
	gunHeat: number,
	radarHeading: number,
	distanceRemaining: number,
	turnRemaining: number,
	gunTurnRemaining: number,
	radarTurnRemaining: number,
	maxVelocity: number,
	maxTurnRate: number,
}

declare battle: {
	turn: number,
	round: number,
	rounds: number,
	width: number,
	height: number,
	gunCooling: number,
	enemies: number,
}

declare memory: { [any]: any }
declare roundMemory: { [any]: any }
declare params: { [string]: any }

-- At the top of the file

export type ParameterOptions = {
	min: number?,
	max: number?,
	whole: boolean?,
	unit: string?,
	choices: { string }?,
	help: string?,
}

declare function parameter(name: string, default: number | boolean | string, options: ParameterOptions?)
declare function borrow(bot: string, ...: "movement" | "gun" | "radar")
declare function setColour(colour: string)

-- Calls that wait

declare function ahead(distance: number)
declare function back(distance: number)
declare function turnRight(degrees: number)
declare function turnLeft(degrees: number)
declare function turnGunRight(degrees: number)
declare function turnGunLeft(degrees: number)
declare function turnRadarRight(degrees: number)
declare function turnRadarLeft(degrees: number)
declare function fire(power: number)
declare function scan()
declare function execute()
declare function waitFor(condition: () -> boolean)

-- Calls that do not

declare function setAhead(distance: number)
declare function setBack(distance: number)
declare function setTurnRight(degrees: number)
declare function setTurnLeft(degrees: number)
declare function setTurnGunRight(degrees: number)
declare function setTurnGunLeft(degrees: number)
declare function setTurnRadarRight(degrees: number)
declare function setTurnRadarLeft(degrees: number)
declare function setFire(power: number)
declare function setScan()
declare function setMaxVelocity(limit: number)
declare function setMaxTurnRate(degrees: number)
declare function setAdjustGunForRobotTurn(independent: boolean)
declare function setAdjustRadarForGunTurn(independent: boolean)
declare function setAdjustRadarForRobotTurn(independent: boolean)
declare function broadcast(message: any)

-- Geometry, rules, prediction and search

declare function normalRelativeAngle(degrees: number): number
declare function normalAbsoluteAngle(degrees: number): number
declare function distanceTo(from: Point, to: Point): number
declare function headingTo(from: Point, to: Point): number
declare function project(from: Point, heading: number, distance: number): { x: number, y: number }
declare function predict(tank: Motion, ahead: number?, turn: number?, maxVelocity: number?): Prediction

declare rules: {
	HALF_TANK: number,
	MAX_VELOCITY: number,
	MAX_TURN_RATE: number,
	GUN_TURN_RATE: number,
	RADAR_TURN_RATE: number,
	RADAR_RANGE: number,
	MIN_POWER: number,
	MAX_POWER: number,
	RAM_DAMAGE: number,
	bulletSpeed: (power: number) -> number,
	bulletDamage: (power: number) -> number,
	bulletRefund: (power: number) -> number,
	powerForDamage: (damage: number) -> number,
	gunHeat: (power: number) -> number,
	escapeAngle: (power: number) -> number,
	wallDamage: (velocity: number) -> number,
	turnRate: (velocity: number) -> number,
}

export type Neighbours = {
	size: number,
	add: (self: Neighbours, point: { number }, value: any) -> (),
	nearest: (self: Neighbours, point: { number }, count: number) -> { { value: any, distance: number } },
}

declare function neighbours(): Neighbours

-- The debugger

export type Wave = {
	shooter: number,
	x: number,
	y: number,
	fired: number,
	power: number,
	bearing: number,
	direction: number,
	danger: { number }?,
}

export type Aim = {
	x: number,
	y: number,
	power: number,
	bearing: number,
	direction: number,
	distance: number,
	guessFactor: number,
	histogram: { number }?,
}

declare function showWaves<W>(waves: { W })
declare function showPath<P>(points: { P }, danger: number, chosen: boolean?)
declare function showAim(aim: Aim)
declare function watch(name: string, value: number)
declare function pause(...: any)

declare paint: {
	line: (from: Point, to: Point) -> (),
	circle: (centre: Point, radius: number) -> (),
	text: (at: Point, text: string | number) -> (),
}
