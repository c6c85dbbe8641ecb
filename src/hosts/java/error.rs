use std::io;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::RobocodeInstallation;
use super::jdk::OLDEST;
use crate::files::InputError;
use crate::system::SYSTEM;

const MOST_COMPILER_LINES: usize = 30;

/// Why a Java robot cannot be built or started, or why its JVM does not answer.
#[derive(Debug, thiserror::Error)]
pub enum JavaError {
    #[error(
        "a Java robot needs a JDK, version {OLDEST} or later, and there is no `{0}`: {jdk}, or set JAVA_HOME",
        jdk = SYSTEM.install.jdk
    )]
    NoTool(&'static str),
    #[error(
        "a Java robot needs a JDK, version {OLDEST} or later, and {} is older: {}, or set JAVA_HOME",
        .0.display(),
        SYSTEM.install.jdk
    )]
    TooOld(PathBuf),
    #[error(
        "a Java robot needs Robocode: {}, or give its folder as --robocode DIR or {}",
        SYSTEM.install.robocode,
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
