use std::io;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::RobocodeInstallation;
use crate::files::InputError;

const MOST_COMPILER_LINES: usize = 30;

/// Why a Java robot cannot be built or started, or why its JVM does not answer.
#[derive(Debug, thiserror::Error)]
pub enum JavaError {
    #[error(
        "a Java robot needs a JDK, version 11 or later, and there is no `{0}`. On Debian or Ubuntu, \
         `apt install default-jdk`; elsewhere, install one and set JAVA_HOME"
    )]
    NoTool(&'static str),
    #[error(
        "a Java robot needs Robocode and a JDK. On Debian or Ubuntu, `apt install robocode default-jdk`; \
         elsewhere, install both and give Robocode's folder as --robocode DIR or {}",
        RobocodeInstallation::VARIABLE
    )]
    NoRobocode,
    #[error("{} is not Robocode's folder: it has no libs/robocode.jar", .0.display())]
    NotRobocode(PathBuf),
    #[error("Java cannot use this folder: {0}")]
    ClassPath(#[from] std::env::JoinPathsError),
    /// Holds all of the compiler's output.
    #[error("it does not compile:\n{}", .0.lines().take(MOST_COMPILER_LINES).format("\n"))]
    Compile(String),
    #[error("its process has ended ({cause}){last_words}")]
    Ended { cause: String, last_words: String },
    /// Holds the Java host's message about why it stopped.
    #[error("{0}")]
    Collapsed(String),
    #[error("its JVM's answer makes no sense")]
    OutOfStep,
    #[error("{error}\n{}", refusals.join("\n"))]
    AfterRefusals { error: Box<JavaError>, refusals: Vec<String> },
    #[error(transparent)]
    File(#[from] InputError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl JavaError {
    /// For `map_err`: adds the file's path to an I/O error.
    pub fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| InputError::in_file(path, error).into()
    }
}
