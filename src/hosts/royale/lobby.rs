//! A listening socket, and the bots that have joined through it and wait for a seat.

use std::collections::{BTreeMap, VecDeque};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::str::FromStr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread;
use std::time::Duration;

use super::link::{self, Link};
use crate::bot::TankId;

/// How often anyone who waits on a lobby looks again.
pub const POLL: Duration = Duration::from_millis(10);
const MAX_CONNECTIONS: usize = 64;

/// `PORT` on this machine alone, or `ADDRESS:PORT`.
#[derive(Clone, Copy, PartialEq)]
pub struct Address(SocketAddr);

impl Address {
    pub const USUAL_PORT: u16 = 7654;

    pub fn local(port: u16) -> Self {
        Self((Ipv4Addr::LOCALHOST, port).into())
    }
}

impl FromStr for Address {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let port = text.strip_prefix("localhost:").unwrap_or(text).parse().map(Self::local);
        port.or_else(|_| text.parse().map(Self))
            .map_err(|_| "expected PORT or ADDRESS:PORT; name the bots before --listen")
    }
}

/// Dropping it stops the listening.
pub struct Lobby {
    address: SocketAddr,
    secret: Option<String>,
    hall: Mutex<Hall>,
}

#[derive(Default)]
struct Hall {
    waiting: VecDeque<Link>,
    /// Why the latest newcomer was turned away.
    refusal: Option<String>,
    /// The time to join has been used up before any seat was opened.
    has_waited: bool,
    /// How many times each seat has been opened. Only its latest opening can take a bot.
    openings: BTreeMap<TankId, u64>,
}

/// A battle's right to the next bot, until a newer battle opens the same seat.
#[derive(Clone, Copy)]
pub struct Ticket(TankId, u64);

impl Lobby {
    pub fn open(Address(address): Address, secret: Option<String>) -> Result<Arc<Self>, String> {
        let secret = secret.filter(|secret| !secret.is_empty());
        if !address.ip().is_loopback() && secret.is_none() {
            return Err(format!("other machines can reach {address}, so it needs a --secret"));
        }
        let open = || {
            let listener = TcpListener::bind(address)?;
            listener.set_nonblocking(true)?;
            let lobby = Arc::new(Self { address: listener.local_addr()?, secret, hall: Mutex::default() });
            let weak = Arc::downgrade(&lobby);
            thread::Builder::new().spawn(move || keep_the_door(&listener, &weak)).map(|_| lobby)
        };
        open().map_err(|error| format!("cannot listen on {address}: {error}"))
    }

    /// For one bot that is about to be started, and for nobody else.
    pub(super) fn private() -> Result<Arc<Self>, String> {
        Self::open(Address::local(0), Some(format!("{:032x}", rand::random::<u128>())))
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

    /// Those who wait, in the order in which they will be seated.
    pub fn names(&self) -> Vec<String> {
        self.hall().waiting.iter().map(|link| link.handshake.name.clone()).collect()
    }

    pub fn stop_waiting(&self) {
        self.hall().has_waited = true;
    }

    pub(super) fn has_waited(&self) -> bool {
        self.hall().has_waited
    }

    pub(super) fn ticket(&self, seat: TankId) -> Ticket {
        Ticket(seat, *self.hall().openings.entry(seat).and_modify(|count| *count += 1).or_default())
    }

    pub(super) fn honours(&self, Ticket(seat, opening): Ticket) -> bool {
        self.hall().openings.get(&seat) == Some(&opening)
    }

    pub(super) fn take(&self) -> Option<Link> {
        self.hall().waiting.pop_front()
    }

    pub(super) fn admit(&self, link: Link) {
        self.hall().waiting.push_back(link);
    }

    pub(super) fn refusal(&self) -> Option<String> {
        self.hall().refusal.clone()
    }

    fn hall(&self) -> MutexGuard<'_, Hall> {
        let mut hall = self.hall.lock().unwrap_or_else(PoisonError::into_inner);
        hall.waiting.retain(Link::is_open);
        hall
    }
}

fn keep_the_door(listener: &TcpListener, lobby: &Weak<Lobby>) {
    // Each connection's thread holds a clone.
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

fn serve(stream: TcpStream, secret: Option<&str>, lobby: &Weak<Lobby>) {
    match (link::greet(stream, secret), lobby.upgrade()) {
        (Ok((link, listener)), Some(lobby)) => {
            lobby.admit(link);
            drop(lobby);
            listener.listen();
        }
        (Err(why), Some(lobby)) => lobby.hall().refusal = Some(why),
        (_, None) => {}
    }
}
