//! What a script's top-level code declares: the bot's parameters, its colour, and the parts that it borrows.

use std::cell::RefCell;
use std::rc::Rc;

use mlua::{Error, ErrorContext, FromLua, IntoLua, Lua, Result, Table, Variadic};

use crate::battle::Colour;
use crate::bot::{Parameter, ParameterKind, ParameterValue};
use crate::hosts::reports::printable;
use crate::spelling;
use crate::tactics::PartMask;

const MAX_PARAMETERS: usize = 200;
const MAX_CHOICES: usize = 100;
const MAX_NAME_CHARS: usize = 60;
const MAX_HELP_CHARS: usize = 300;
const MAX_PATH_BYTES: usize = 4096;
const OPTIONS: [&str; 6] = ["min", "max", "whole", "unit", "choices", "help"];

/// What a script declares at its top: its parameters, its colour and the parts that it borrows.
#[derive(Clone, Default)]
pub struct ScriptDeclarations {
    pub parameters: Vec<Parameter>,
    pub colour: Option<Colour>,
    pub lender: Option<String>,
    pub borrowed: PartMask,
}

pub fn install(lua: &Lua, native: &Table) -> Result<Rc<RefCell<ScriptDeclarations>>> {
    let declarations = Rc::<RefCell<ScriptDeclarations>>::default();
    let [a, b, c] = [(); 3].map(|()| declarations.clone());
    let declare = move |_: &Lua, (name, default, options): (String, _, _)| {
        a.borrow_mut()
            .declare(&name, default, &options)
            .with_context(|_| format!("`{}`", printable(&name, MAX_NAME_CHARS)))
    };
    native.set("declare", lua.create_function(declare)?)?;
    native.set(
        "borrow",
        lua.create_function(move |_, (bot, parts): (_, Variadic<_>)| b.borrow_mut().borrow(bot, &parts))?,
    )?;
    let colour = move |_: &Lua, colour: String| {
        c.borrow_mut().colour = Some(colour.try_into().map_err(Error::runtime)?);
        Ok(())
    };
    native.set("colour", lua.create_function(colour)?)?;
    Ok(declarations)
}

pub fn to_lua(lua: &Lua, value: &ParameterValue) -> Result<mlua::Value> {
    match value {
        ParameterValue::Number(number) => number.into_lua(lua),
        ParameterValue::Switch(on) => on.into_lua(lua),
        ParameterValue::Name(name) => name.as_str().into_lua(lua),
    }
}

fn require(holds: bool, rule: impl ToString) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::runtime(rule.to_string())) }
}

/// Whether a name can be typed after `--set` without being mistaken for a path or a number.
fn is_name(name: &str) -> bool {
    name.len() <= MAX_NAME_CHARS
        && name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|char| char.is_ascii_alphanumeric() || char == '_')
}

fn option<T: FromLua>(options: &Table, name: &str) -> Result<Option<T>> {
    options.raw_get(name).with_context(|_| format!("`{name}`"))
}

impl ScriptDeclarations {
    fn declare(&mut self, name: &str, default: mlua::Value, options: &Table) -> Result<()> {
        require(is_name(name), "a parameter's name is letters, digits and underscores, such as `wallStick`")?;
        require(!PartMask::ROOTS.contains(&name), "that is the name of a built-in part; choose another")?;
        require(self.parameters.iter().all(|other| other.path != name), "it is declared twice")?;
        require(self.parameters.len() < MAX_PARAMETERS, format!("a script can have {MAX_PARAMETERS} parameters"))?;
        options.for_each(|key: String, _: mlua::Value| {
            let (key, hint) = (printable(&key, MAX_NAME_CHARS), spelling::hint(&key, OPTIONS));
            require(OPTIONS.contains(&&*key), format!("there is no option `{key}`{hint}"))
        })?;

        let (kind, value) = match default {
            mlua::Value::Boolean(on) => (ParameterKind::Switch, ParameterValue::Switch(on)),
            mlua::Value::String(chosen) => {
                (choice(options)?, ParameterValue::Name(printable(&chosen.to_str()?, MAX_NAME_CHARS)))
            }
            mlua::Value::Integer(whole) => (number(options)?, ParameterValue::Number(whole as f64)),
            mlua::Value::Number(amount) => (number(options)?, ParameterValue::Number(amount)),
            _ => return Err(Error::runtime("its default must be a number, true, false or a string")),
        };
        let help = printable(&option::<String>(options, "help")?.unwrap_or_default(), MAX_HELP_CHARS);
        let parameter = Parameter { path: name.into(), help, kind, value };
        parameter.check(&parameter.value).map_err(Error::runtime)?;
        self.parameters.push(parameter);
        Ok(())
    }

    fn borrow(&mut self, bot: String, parts: &[String]) -> Result<()> {
        const USAGE: &str = r#"`borrow` takes a bot, and then any of "movement", "gun" and "radar""#;
        require(self.lender.is_none(), "a script can borrow from one bot; name all the parts in one call")?;
        require(!parts.is_empty() && bot.len() <= MAX_PATH_BYTES, USAGE)?;
        for part in parts {
            match part.as_str() {
                "movement" => self.borrowed.movement = true,
                "gun" => self.borrowed.gun = true,
                "radar" => self.borrowed.radar = true,
                _ => return Err(Error::runtime(USAGE)),
            }
        }
        self.lender = Some(bot);
        Ok(())
    }
}

fn number(options: &Table) -> Result<ParameterKind> {
    let range = option::<f64>(options, "min")?.zip(option::<f64>(options, "max")?);
    let Some((min, max)) = range.filter(|(min, max)| min < max && (max - min).is_finite()) else {
        return Err(Error::runtime("a number needs a range, such as `{ min = 0, max = 10 }`"));
    };
    let whole = option(options, "whole")?.unwrap_or(false);
    require(!whole || (min.fract() == 0.0 && max.fract() == 0.0), "a whole number needs a whole `min` and `max`")?;
    let unit = printable(&option::<String>(options, "unit")?.unwrap_or_default(), MAX_NAME_CHARS);
    Ok(ParameterKind::Number { range: min..=max, whole, unit: unit.into() })
}

fn choice(options: &Table) -> Result<ParameterKind> {
    let choices = option::<Table>(options, "choices")?.filter(|choices| (1..=MAX_CHOICES).contains(&choices.raw_len()));
    let choices =
        choices.ok_or(Error::runtime(r#"a string needs its choices, such as `{ choices = { "a", "b" } }`"#))?;
    let names = choices.sequence_values::<String>().map(|name| {
        let name = name?;
        let plain = is_name(&name) && matches!(ParameterValue::parse(&name), ParameterValue::Name(_));
        require(plain, "a choice is a word of letters, digits and underscores").map(|()| (name, String::new()))
    });
    Ok(ParameterKind::Choice(names.collect::<Result<_>>()?))
}
