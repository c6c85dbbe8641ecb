use std::net::SocketAddr;
use std::process::ExitStatus;
use std::sync::Arc;

use crate::files::InputError;
use crate::hosts::reports::{MAX_LINE_CHARS, printable};

type Source = Arc<dyn std::error::Error + Send + Sync>;

/// What went wrong between wavetank and a Tank Royale bot. "It" is the bot.
#[derive(Clone, Debug, thiserror::Error)]
pub enum RoyaleError {
    #[error("other machines can reach {0}, so it needs a --secret")]
    NeedsSecret(SocketAddr),
    #[error("cannot listen on {0}: {1}")]
    Listen(SocketAddr, #[source] Source),
    #[error("it cannot be started: {0}")]
    Start(#[source] Source),
    #[error("its program has ended ({0})")]
    Ended(ExitStatus),
    #[error("it did not connect within {seconds} s{}", refused.as_ref().map(|why| format!(" (one that tried was refused: {why})")).unwrap_or_default())]
    NoConnection { seconds: f64, refused: Option<Box<RoyaleError>> },
    #[error("it connected, but never said that it was ready")]
    NeverReady,
    #[error("a newer battle has taken its place")]
    Superseded,
    #[error("it is not a bot's WebSocket ({0})")]
    NotAWebSocket(#[source] Source),
    #[error("it did not shake hands ({0})")]
    NoHandshake(#[source] Source),
    #[error("its handshake cannot be read: {}", printable(&.0.to_string(), MAX_LINE_CHARS))]
    BadHandshake(#[source] Source),
    #[error("its handshake has the wrong sessionId")]
    WrongSession,
    #[error("it does not have the secret")]
    WrongSecret,
    #[error("it has disconnected")]
    Disconnected,
    #[error("it has stopped reading its socket")]
    NotReading,
    #[error("a turn took over {0} s")]
    Hung(f64),
    #[error("it sent something that is not a WebSocket message ({0})")]
    NotAMessage(#[source] Source),
    #[error("it sent a message that cannot be read: {}", printable(&.0.to_string(), MAX_LINE_CHARS))]
    BadMessage(#[source] Source),
    #[error("it sent a message of over {0} MiB")]
    MessageTooLarge(usize),
    #[error("it sent over {0} MiB in a turn")]
    TooManyBytes(usize),
    #[error("it sent more than {0} messages in a turn")]
    TooManyMessages(u32),
    #[error("its team messages were dropped: a turn can have {count} of {each} KiB, and {all} KiB in all")]
    TooManyTeamMessages { count: usize, each: usize, all: usize },
    #[error("its team messages were dropped, since one is not JSON")]
    BadTeamMessage,
    #[error("its graphics are over {0} MiB, and are no longer drawn")]
    GraphicsTooLarge(usize),
    #[error("its graphics are nested over {0} deep")]
    GraphicsTooDeep(usize),
    #[error("its graphics are not SVG: {0}")]
    BadGraphics(#[source] Source),
    /// The bot is out of the game. `more` holds extra lines for the message, such as the bot's last output.
    #[error("{cause}, so its tank idles{more}")]
    GivenUp { cause: Box<RoyaleError>, more: String },
}

/// For `map_err`: wraps an error as the source of a `RoyaleError`.
pub fn because<E: std::error::Error + Send + Sync + 'static>(
    kind: impl FnOnce(Source) -> RoyaleError,
) -> impl FnOnce(E) -> RoyaleError {
    |error| kind(Arc::new(error))
}

impl From<RoyaleError> for InputError {
    fn from(error: RoyaleError) -> Self {
        Self::new(error)
    }
}
