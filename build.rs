//! Watches the embedded folders, and gives a Windows program its icon and manifest.

use std::{env, io};

/// What Linux and macOS give the main thread. Windows' own size is too small for deeply nested scripts.
const STACK_BYTES: u32 = 8 << 20;

fn main() -> io::Result<()> {
    // `include_dir!` does not notice new or changed files by itself.
    for path in ["bots", "config", "src/hosts/java/host", "assets/icon.ico", "assets/windows.manifest"] {
        println!("cargo::rerun-if-changed={path}");
    }
    let target = |part: &str| env::var(format!("CARGO_CFG_TARGET_{part}")).unwrap_or_default();
    if target("OS") == "windows" {
        let option = if target("ENV") == "msvc" { "/STACK:" } else { "-Wl,--stack," };
        println!("cargo::rustc-link-arg-bins={option}{STACK_BYTES}");
        let mut resources = winresource::WindowsResource::new();
        resources.set_icon("assets/icon.ico").set_manifest_file("assets/windows.manifest").compile()?;
    }
    Ok(())
}
