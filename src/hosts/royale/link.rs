//! One bot's WebSocket: the handshake, and the limits on what the bot may send.
//!
//! A thread reads it all the time, since a client hangs up unless its pings are answered while the battle is paused.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use serde_json::Value;
use tungstenite::handshake::server::{ErrorResponse, Request, Response};
use tungstenite::http::{StatusCode, header};
use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tungstenite::{Error, Message, WebSocket};

use super::error::{RoyaleError, because};
use super::protocol::{self, RoyaleBotHandshake};
use crate::files::AnyError;

const MAX_HANDSHAKE_BYTES: usize = 1 << 20;
/// The limit for one message, and for all unread ones together. It is far above the limit on debug graphics.
const MAX_MESSAGE_BYTES: usize = 64 << 20;
/// The most messages that a bot can send in one second with none from us, and the most that can wait unread.
const MAX_MESSAGES: u32 = 100;
const HANDSHAKE_TIME: Duration = Duration::from_secs(5);
/// A bot is disconnected if it leaves our write blocked for this long.
const WRITE_TIME: Duration = Duration::from_secs(2);

/// The battle's end of a connection. Dropping it hangs up.
pub struct BotConnection {
    pub handshake: RoyaleBotHandshake,
    socket: WebSocket<Wire>,
    inbox: Receiver<String>,
    state: Arc<State>,
}

/// The end of a bot's connection that a thread reads from.
pub struct ConnectionReader {
    socket: WebSocket<Wire>,
    inbox: SyncSender<String>,
    state: Arc<State>,
}

struct State {
    stream: TcpStream,
    /// Held while a frame is written, so that a pong cannot land inside a tick.
    writing: Mutex<()>,
    messages: AtomicU32,
    unread_bytes: AtomicUsize,
    last_heard: Mutex<Instant>,
    /// Why the connection has ended.
    end: OnceLock<RoyaleError>,
}

struct Wire(Arc<State>);

impl Read for Wire {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        (&self.0.stream).read(bytes)
    }
}

impl Write for Wire {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let _whole = self.0.writing.lock().unwrap_or_else(PoisonError::into_inner);
        (&self.0.stream).write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl State {
    fn end(&self, why: RoyaleError) {
        self.end.get_or_init(|| why);
        let _ = self.stream.shutdown(Shutdown::Both);
    }
}

/// Any web page can open a socket to this machine, but a browser always says which page asked.
fn refuse_web_pages(request: &Request, response: Response) -> Result<Response, ErrorResponse> {
    if !request.headers().contains_key(header::ORIGIN) {
        return Ok(response);
    }
    let mut refusal = ErrorResponse::new(Some("web pages cannot join".into()));
    *refusal.status_mut() = StatusCode::FORBIDDEN;
    Err(refusal)
}

/// Does the WebSocket and Tank Royale handshakes with a new connection, or says why it was refused.
pub fn greet(stream: TcpStream, secret: Option<&str>) -> Result<(BotConnection, ConnectionReader), RoyaleError> {
    let limits = WebSocketConfig::default().read_buffer_size(8192);
    let limits = limits.max_message_size(Some(MAX_HANDSHAKE_BYTES)).max_frame_size(Some(MAX_HANDSHAKE_BYTES));
    (stream.set_nonblocking(false).and(stream.set_nodelay(true)))
        .and(stream.set_read_timeout(Some(HANDSHAKE_TIME)).and(stream.set_write_timeout(Some(WRITE_TIME))))
        .map_err(because(RoyaleError::NotAWebSocket))?;
    let state = Arc::new(State {
        stream,
        writing: Mutex::default(),
        messages: 0.into(),
        unread_bytes: 0.into(),
        last_heard: Instant::now().into(),
        end: OnceLock::new(),
    });
    let mut socket = tungstenite::accept_hdr_with_config(Wire(state.clone()), refuse_web_pages, Some(limits))
        .map_err(|error| RoyaleError::NotAWebSocket(AnyError::from(error.to_string()).into()))?;

    let session = format!("{:032x}", rand::random::<u128>());
    let answer =
        socket.send(Message::text(protocol::server_handshake(&session).to_string())).and_then(|()| socket.read());
    let text = answer.and_then(Message::into_text).map_err(because(RoyaleError::NoHandshake))?;
    let handshake = RoyaleBotHandshake::read(&text, &session, secret).inspect_err(|why| {
        let why = why.to_string();
        // A client exits on this code, where a plain close leaves it hanging.
        let _ = socket
            .close(Some(CloseFrame { code: CloseCode::Policy, reason: why[..why.floor_char_boundary(120)].into() }));
    })?;

    state.stream.set_read_timeout(None).map_err(because(RoyaleError::NotAWebSocket))?;
    socket.set_config(|limits| [limits.max_message_size, limits.max_frame_size] = [Some(MAX_MESSAGE_BYTES); 2]);
    let (sender, inbox) = mpsc::sync_channel(MAX_MESSAGES as usize);
    let writer = WebSocket::from_raw_socket(Wire(state.clone()), Role::Server, None);
    Ok((
        BotConnection { handshake, socket: writer, inbox, state: state.clone() },
        ConnectionReader { socket, inbox: sender, state },
    ))
}

impl ConnectionReader {
    /// Queues the bot's messages until the connection ends.
    pub fn listen(mut self) {
        let mut since = Instant::now();
        let why = loop {
            let text: Option<String> = match self.socket.read() {
                Ok(Message::Text(text)) => Some(text.as_str().into()),
                Ok(Message::Binary(_)) => Some(String::new()),
                Ok(Message::Close(_)) => break RoyaleError::Disconnected,
                Ok(_) => None,
                Err(Error::Capacity(_)) => break RoyaleError::MessageTooLarge(MAX_MESSAGE_BYTES >> 20),
                Err(
                    Error::Io(_) | Error::Protocol(tungstenite::error::ProtocolError::ResetWithoutClosingHandshake),
                ) => {
                    break RoyaleError::Disconnected;
                }
                Err(error) => break RoyaleError::NotAMessage(Arc::new(error)),
            };
            if since.elapsed() > Duration::from_secs(1) {
                since = Instant::now();
                self.state.messages.store(0, Ordering::Relaxed);
            }
            *self.state.last_heard.lock().unwrap_or_else(PoisonError::into_inner) = Instant::now();
            let bytes = text.as_ref().map_or(0, String::len);
            if self.state.unread_bytes.fetch_add(bytes, Ordering::Relaxed) > MAX_MESSAGE_BYTES {
                break RoyaleError::TooManyBytes(MAX_MESSAGE_BYTES >> 20);
            }
            let too_many = self.state.messages.fetch_add(1, Ordering::Relaxed) >= MAX_MESSAGES;
            if too_many || text.is_some_and(|text| self.inbox.try_send(text).is_err()) {
                break RoyaleError::TooManyMessages(MAX_MESSAGES);
            }
        };
        self.state.end(why);
    }
}

impl BotConnection {
    /// Sends a message. A failure shows at the next [`Self::receive`].
    pub fn send(&mut self, message: &Value) {
        self.state.messages.store(0, Ordering::Relaxed);
        match self.socket.send(Message::text(message.to_string())) {
            Err(Error::Io(error)) if matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut) => {
                self.state.end(RoyaleError::NotReading);
            }
            _ => {}
        }
    }

    /// The next message if one comes by `deadline`, or why there will be no more.
    pub fn receive(&self, deadline: Instant) -> Result<Option<String>, RoyaleError> {
        match self.inbox.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            Ok(text) => Ok(Some(self.taken(text))),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => {
                Err(self.state.end.get().cloned().unwrap_or(RoyaleError::Disconnected))
            }
        }
    }

    /// When the latest message arrived, which can be well before it is received.
    pub fn last_heard(&self) -> Instant {
        *self.state.last_heard.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// All the unread messages, up to `MAX_MESSAGES`.
    pub fn take_waiting(&self) -> Vec<String> {
        self.inbox.try_iter().take(MAX_MESSAGES as usize).map(|text| self.taken(text)).collect()
    }

    fn taken(&self, text: String) -> String {
        self.state.unread_bytes.fetch_sub(text.len(), Ordering::Relaxed);
        text
    }

    /// Closes the WebSocket with a code that makes a client exit. A plain close would leave it hanging.
    pub fn say_goodbye(&mut self) {
        if self.is_open() {
            let _ = self
                .socket
                .close(Some(CloseFrame { code: CloseCode::Library(4000), reason: "wavetank has finished".into() }));
        }
    }

    pub fn is_open(&self) -> bool {
        self.state.end.get().is_none()
    }
}

impl Drop for BotConnection {
    fn drop(&mut self) {
        self.say_goodbye();
        self.state.end(RoyaleError::Disconnected);
    }
}
