//! Compiled Luau.

use mlua::chunk::ChunkMode;
use mlua::{Function, Lua, Result, Table};

use super::errors::LuauSyntaxError;
use super::sandbox;
use crate::hosts::reports::printable;

/// The limit on a script's name. Luau keeps only the end of a longer one.
const MAX_NAME_BYTES: usize = 200;
/// The file name that error messages give to the host's own Luau code.
pub const RUNTIME: &str = "(wavetank)";

/// A Luau script's name and bytecode.
#[derive(PartialEq)]
pub struct CompiledScript {
    pub name: String,
    /// The names of the script's top-level local functions, which cannot be found once it is compiled.
    pub local_functions: Vec<String>,
    bytecode: Vec<u8>,
}

impl CompiledScript {
    pub fn compile(name: &str, text: &str) -> std::result::Result<Self, LuauSyntaxError> {
        // Luau would take a NUL for the end of the script, and silently drop the rest.
        if let Some(line) = text.lines().position(|line| line.contains('\0')) {
            return Err(LuauSyntaxError { line: line + 1, message: "a script cannot hold a NUL character".into() });
        }
        let name = &name[name.ceil_char_boundary(name.len().saturating_sub(MAX_NAME_BYTES))..];
        let locals = text.lines().filter_map(|line| line.strip_prefix("local function ")?.split_once('('));
        Ok(Self {
            name: printable(name, MAX_NAME_BYTES),
            local_functions: locals.map(|(name, _)| name.trim().into()).collect(),
            bytecode: sandbox::compiler().compile(text)?,
        })
    }

    pub fn runtime(text: &str) -> Self {
        Self::compile(RUNTIME, text).expect("the runtime compiles")
    }

    pub fn digest(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(&self.bytecode)
    }

    pub fn load(&self, lua: &Lua, globals: Table) -> Result<Function> {
        let chunk = lua.load(&self.bytecode).set_name(format!("={}", self.name));
        chunk.set_mode(ChunkMode::Binary).set_environment(globals).into_function()
    }
}
