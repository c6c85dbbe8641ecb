//! Whether a window can be opened, found out beforehand, since the window's libraries would panic.

/// The name of the window system that a window would use, or why there can be no window.
#[cfg(any(windows, target_os = "macos"))]
pub fn window_system() -> Result<&'static str, String> {
    Ok(if cfg!(windows) { "Windows" } else { "macOS" })
}

/// The name of the window system that a window would use, or why there can be no window.
#[cfg(not(any(windows, target_os = "macos")))]
pub fn window_system() -> Result<&'static str, String> {
    // This is how winit chooses.
    let (name, libraries) = if is_set("WAYLAND_DISPLAY") || is_set("WAYLAND_SOCKET") {
        ("Wayland", vec![("libxkbcommon0", xkbcommon_dl::xkbcommon_option().is_some())])
    } else {
        // Keep the connection open: a bare X server resets when its last client leaves, and refuses new ones meanwhile.
        std::mem::forget(x11rb::connect(None).map_err(|_| "there is no display")?);
        let libraries = vec![
            ("libx11-xcb1", x11_dl::xlib_xcb::Xlib_xcb::open().is_ok()),
            ("libxcursor1", x11_dl::xcursor::Xcursor::open().is_ok()),
            ("libxi6", x11_dl::xinput2::XInput2::open().is_ok()),
            ("libxkbcommon-x11-0", xkbcommon_dl::x11::xkbcommon_x11_option().is_some()),
        ];
        ("X11", libraries)
    };
    let missing: Vec<_> = libraries.into_iter().filter(|(_, is_found)| !is_found).map(|(package, _)| package).collect();
    match missing.join(" ") {
        none if none.is_empty() => Ok(name),
        packages => Err(format!("{name}'s libraries are not installed (`apt install {packages}` on Debian or Ubuntu)")),
    }
}

/// Starts this program afresh without `WAYLAND_DISPLAY` if that is stale, as it often is in tmux, so that X11 is tried.
///
/// winit goes by the variable alone, and changing the environment of a running program is not safe.
pub fn restart_if_wayland_is_gone() {
    #[cfg(not(any(windows, target_os = "macos")))]
    if is_set("WAYLAND_DISPLAY")
        && !is_set("WAYLAND_SOCKET")
        && wayland_client::Connection::connect_to_env().is_err()
        && let Ok(program) = std::env::current_exe()
    {
        use std::os::unix::process::CommandExt;
        let _ = super::command(program).args(std::env::args_os().skip(1)).env_remove("WAYLAND_DISPLAY").exec();
    }
}

#[cfg(not(any(windows, target_os = "macos")))]
fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| !value.is_empty())
}
