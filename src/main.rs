//! The `wavetank` program.

/// A turn makes many small lists, and this allocator is quicker with those than the system's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    wavetank::Wavetank::new().run()
}
