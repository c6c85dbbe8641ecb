//! Finding out whether a Python bot could run.

use crate::system::{self, SYSTEM};

const CLIENT: &str = "robocode-tank-royale";
/// Prints Python's version and path, and then the client's version if it is installed.
const PROBE: &str = "import sys, importlib.metadata as m; print(sys.version.split()[0], 'at', sys.executable); print(m.version(sys.argv[1]))";

/// Describes the Python that bots are started with and its Tank Royale client, or says what to install.
pub fn describe_python() -> Result<String, String> {
    let said = system::command(SYSTEM.python).args(["-c", PROBE, CLIENT]).env("PYTHONIOENCODING", "utf-8").output();
    let said = said.map(|said| String::from_utf8_lossy(&said.stdout).into_owned()).unwrap_or_default();
    match said.lines().collect::<Vec<_>>()[..] {
        [python, client] => Ok(format!("{python}, with {CLIENT} {client}")),
        [python] => Err(format!("Python {python} lacks Tank Royale's client: `pip install {CLIENT}`")),
        _ => {
            Err(format!("there is no `{}`: {}, and then `pip install {CLIENT}`", SYSTEM.python, SYSTEM.install.python))
        }
    }
}
