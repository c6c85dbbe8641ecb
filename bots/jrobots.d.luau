-- The types of a Jrobots robot's calls, for editors. docs/jrobots.md describes them.
-- With luau-lsp, list this file under `luau-lsp.types.definitionFiles`.
--
-- Angles are in degrees, clockwise from east. The origin is the top left corner.

export type Point = { read x: number, read y: number }

export type Vector = {
	x: number,
	y: number,
	t: number,
	mag: (self: Vector) -> number,
	r: (self: Vector) -> number,
	angle: (self: Vector) -> number,
	a: (self: Vector) -> number,
	speed: (self: Vector) -> number,
	dot: (self: Vector, other: Vector) -> number,
	dist: (self: Vector, other: Vector) -> number,
	plus: (self: Vector, other: Vector, result: Vector?) -> Vector,
	minus: (self: Vector, other: Vector, result: Vector?) -> Vector,
	mult: (self: Vector, factor: number, result: Vector?) -> Vector,
	unit: (self: Vector, result: Vector?) -> Vector,
	rotate: (self: Vector, degrees: number, result: Vector?) -> Vector,
	velocity: (self: Vector, result: Vector?) -> Vector,
	set: (self: Vector, x: number | Vector, y: number?, t: number?) -> Vector,
	set_x: (self: Vector, x: number) -> (),
	set_y: (self: Vector, y: number) -> (),
	set_t: (self: Vector, t: number) -> (),
}

declare function JJVector(x: (number | Vector)?, y: number?, t: number?): Vector
declare function Polar(range: number, degrees: number, t: number?): Vector

-- Each of these costs one of a tick's calls

declare function scan(degrees: number, width: number): number
declare function vscan(degrees: number, width: number): Vector?
declare function cannon(degrees: number | Vector, range: number?): number
declare function drive(degrees: number | Vector, percent: number?)
declare function damage(): number
declare function speed(): number
declare function actual_speed(): number
declare function heading(): number
declare function time(): number
declare function loc_x(): number
declare function loc_y(): number
declare function d_loc_x(): number
declare function d_loc_y(): number
declare function location(): Vector
declare function velocity(): Vector

-- The rest are free

declare function wait(seconds: number?)
declare function id(): number
declare function getFriendsCount(): number

declare shared: { [string]: any }
declare memory: { [string]: any }
declare params: { [string]: any }

declare function rand(value: number): number
declare function sqrt(value: number): number
declare function sin(value: number): number
declare function cos(value: number): number
declare function tan(value: number): number
declare function atan(value: number): number
declare function d_sqrt(value: number): number
declare function d_sin(value: number): number
declare function d_cos(value: number): number
declare function d_tan(value: number): number
declare function d_atan(value: number): number
declare function d_abs(value: number): number
declare function asin(value: number): number
declare function acos(value: number): number
declare function exp(value: number): number
declare function log(value: number): number
declare function floor(value: number): number
declare function ceil(value: number): number
declare function round(value: number): number
declare function d_rnd(value: number): number
declare function i_rnd(value: number): number
declare function deg2rad(value: number): number
declare function rad2deg(value: number): number
declare function atan2(y: number, x: number): number
declare function min(a: number, b: number): number
declare function max(a: number, b: number): number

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
declare function setColour(colour: string)

-- The debugger

declare function estimate(enemy: Point?)
declare function watch(name: string, value: number)
declare function pause(...: any)

declare paint: {
	line: (from: Point, to: Point) -> (),
	circle: (centre: Point, radius: number) -> (),
	text: (at: Point, text: string | number) -> (),
}
