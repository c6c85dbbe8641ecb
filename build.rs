//! `include_dir!` does not notice new or changed files by itself.

fn main() {
    for folder in ["bots", "config", "src/hosts/java/host"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
