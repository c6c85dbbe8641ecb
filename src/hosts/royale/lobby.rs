//! A listening socket, and the bots that have joined through it and wait for a slot.

use std::collections::{BTreeMap, VecDeque};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::str::FromStr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread;
use std::time::Duration;

use super::error::{RoyaleError, because};
use super::link::{self, BotConnection};
use crate::bot::TankId;

/// How often a thread that waits on a lobby checks it again.
pub const POLL: Duration = Duration::from_millis(10);
const MAX_CONNECTIONS: usize = 64;

/// An address to listen on: `PORT`, which only this machine can reach, or `ADDRESS:PORT`.
#[derive(Clone, Copy, PartialEq)]
pub struct ListenAddress(SocketAddr);

impl ListenAddress {
    pub const USUAL_PORT: u16 = 7654;

    pub fn local(port: u16) -> Self {
        Self((Ipv4Addr::LOCALHOST, port).into())
    }
}

impl FromStr for ListenAddress {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let port = text.strip_prefix("localhost:").unwrap_or(text).parse().map(Self::local);
        port.or_else(|_| text.parse().map(Self))
            .map_err(|_| "expected PORT or ADDRESS:PORT; name the bots before --listen")
    }
}

/// A port on which Tank Royale bots connect, and wait for a battle to take them. Dropping it stops the listening.
pub struct RoyaleLobby {
    address: SocketAddr,
    secret: Option<String>,
    state: Mutex<LobbyState>,
}

#[derive(Default)]
struct LobbyState {
    waiting: VecDeque<BotConnection>,
    /// Why a connection was last refused.
    refusal: Option<RoyaleError>,
    /// Whether the time for joining ran out before the battle began, so that slots must not wait again.
    has_waited: bool,
    /// The number of each slot's latest ticket. Only that ticket can take a bot.
    openings: BTreeMap<TankId, u64>,
}

/// A battle's right to the next bot, until a newer battle opens the same slot.
#[derive(Clone, Copy)]
pub struct LobbySlotClaim(TankId, u64);

impl RoyaleLobby {
    pub fn open(ListenAddress(address): ListenAddress, secret: Option<String>) -> Result<Arc<Self>, RoyaleError> {
        let secret = secret.filter(|secret| !secret.is_empty());
        if !address.ip().is_loopback() && secret.is_none() {
            return Err(RoyaleError::NeedsSecret(address));
        }
        let open = || {
            let listener = TcpListener::bind(address)?;
            listener.set_nonblocking(true)?;
            let lobby = Arc::new(Self { address: listener.local_addr()?, secret, state: Mutex::default() });
            let weak = Arc::downgrade(&lobby);
            thread::Builder::new().spawn(move || accept_connections(&listener, &weak)).map(|_| lobby)
        };
        open().map_err(because::<std::io::Error>(|error| RoyaleError::Listen(address, error)))
    }

    /// A lobby for one bot that is about to be started. A random secret keeps others out.
    pub(super) fn private() -> Result<Arc<Self>, RoyaleError> {
        Self::open(ListenAddress::local(0), Some(format!("{:032x}", rand::random::<u128>())))
    }

    pub fn url(&self) -> String {
        format!("ws://{}", self.address)
    }

    pub(super) fn port(&self) -> u16 {
        self.address.port()
    }

    pub(super) fn secret(&self) -> Option<&str> {
        self.secret.as_deref()
    }

    /// The names of the waiting bots, in the order in which they will join a battle.
    pub fn names(&self) -> Vec<String> {
        self.state().waiting.iter().map(|link| link.handshake.name.clone()).collect()
    }

    pub fn stop_waiting(&self) {
        self.state().has_waited = true;
    }

    pub(super) fn has_waited(&self) -> bool {
        self.state().has_waited
    }

    pub(super) fn ticket(&self, slot: TankId) -> LobbySlotClaim {
        LobbySlotClaim(slot, *self.state().openings.entry(slot).and_modify(|count| *count += 1).or_default())
    }

    pub(super) fn is_valid(&self, LobbySlotClaim(slot, opening): LobbySlotClaim) -> bool {
        self.state().openings.get(&slot) == Some(&opening)
    }

    pub(super) fn take(&self) -> Option<BotConnection> {
        self.state().waiting.pop_front()
    }

    pub(super) fn admit(&self, link: BotConnection) {
        self.state().waiting.push_back(link);
    }

    pub(super) fn refusal(&self) -> Option<RoyaleError> {
        self.state().refusal.clone()
    }

    fn state(&self) -> MutexGuard<'_, LobbyState> {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        state.waiting.retain(BotConnection::is_open);
        state
    }
}

fn accept_connections(listener: &TcpListener, lobby: &Weak<RoyaleLobby>) {
    // Each connection's thread holds a clone, so the reference count is the number of connections.
    let connections = Arc::new(());
    while let Some(secret) = lobby.upgrade().map(|lobby| lobby.secret.clone()) {
        match listener.accept() {
            Ok((stream, _)) if Arc::strong_count(&connections) <= MAX_CONNECTIONS => {
                let (lobby, counted) = (lobby.clone(), connections.clone());
                let _ = thread::Builder::new().spawn(move || {
                    serve(stream, secret.as_deref(), &lobby);
                    drop(counted);
                });
            }
            _ => thread::sleep(POLL),
        }
    }
}

fn serve(stream: TcpStream, secret: Option<&str>, lobby: &Weak<RoyaleLobby>) {
    match (link::greet(stream, secret), lobby.upgrade()) {
        (Ok((link, listener)), Some(lobby)) => {
            lobby.admit(link);
            drop(lobby);
            listener.listen();
        }
        (Err(why), Some(lobby)) => lobby.state().refusal = Some(why),
        (_, None) => {}
    }
}
