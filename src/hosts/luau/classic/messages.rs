//! `broadcast`: copying a value out of one script's state and into another's.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use mlua::{Error, Lua, Result, Value};

use crate::bot::{ScriptValue, TeamMessage};

const MAX_A_TURN: usize = 32;
/// Robocode's limit on a message's size. Each value counts as [`VALUE_BYTES`], plus the length of a string.
const MAX_BYTES: usize = 32_768;
const VALUE_BYTES: usize = 8;
const MAX_DEPTH: usize = 16;

/// Defines `broadcast`, and returns the list in which this turn's messages wait.
pub fn install(lua: &Lua) -> Result<Rc<RefCell<Vec<TeamMessage>>>> {
    let outbox = Rc::<RefCell<Vec<_>>>::default();
    let waiting = outbox.clone();
    let broadcast = move |_: &Lua, value: Value| {
        if waiting.borrow().len() == MAX_A_TURN {
            return Err(Error::runtime(format!("a bot can send {MAX_A_TURN} messages a turn")));
        }
        let datum = pack(&value, 0, &mut 0)?;
        waiting.borrow_mut().push(TeamMessage::Data(Arc::new(datum)));
        Ok(())
    };
    lua.globals().set("broadcast", lua.create_function(broadcast)?)?;
    Ok(outbox)
}

fn pack(value: &Value, depth: usize, bytes: &mut usize) -> Result<ScriptValue> {
    *bytes += VALUE_BYTES + value.as_string().map_or(0, |text| text.as_bytes().len());
    if *bytes > MAX_BYTES || depth > MAX_DEPTH {
        return Err(Error::runtime(format!("a message can be {MAX_BYTES} bytes long and {MAX_DEPTH} tables deep")));
    }
    Ok(match value {
        Value::Boolean(on) => ScriptValue::Switch(*on),
        Value::Integer(number) => ScriptValue::Number(*number as f64),
        Value::Number(number) => ScriptValue::Number(*number),
        Value::String(text) => ScriptValue::Text(text.as_bytes().to_vec()),
        Value::Table(table) => {
            let mut fields = Vec::new();
            table.for_each(|key: Value, value: Value| {
                fields.push((pack(&key, depth + 1, bytes)?, pack(&value, depth + 1, bytes)?));
                Ok(())
            })?;
            ScriptValue::Table(fields)
        }
        other => {
            let kind = other.type_name();
            return Err(Error::runtime(format!("a message holds numbers, strings, booleans and tables, not {kind}")));
        }
    })
}

pub fn unpack(lua: &Lua, datum: &ScriptValue) -> Result<Value> {
    Ok(match datum {
        ScriptValue::Switch(on) => Value::Boolean(*on),
        ScriptValue::Number(number) => Value::Number(*number),
        ScriptValue::Text(text) => Value::String(lua.create_string(text)?),
        ScriptValue::Table(fields) => {
            let table = lua.create_table()?;
            fields.iter().try_for_each(|(key, value)| table.raw_set(unpack(lua, key)?, unpack(lua, value)?))?;
            Value::Table(table)
        }
    })
}
