//! The `wavetank` program.

fn main() -> std::process::ExitCode {
    wavetank::Wavetank::new().run()
}
