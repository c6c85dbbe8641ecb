//! The supervisor's answers to calls about sockets. It connects or binds each socket itself, and hands it to the bot.

use std::net::{IpAddr, SocketAddr, TcpListener, TcpStream};
use std::os::fd::OwnedFd;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::PathBuf;
use std::time::Duration;
use std::{fs, io};

use rustix::io::Errno;
use rustix::net::{AddressFamily, SocketFlags, SocketType, socket_with};

use super::calls::SocketArguments;
use super::files::{HeldFileHandle, errno, whole_path};
use super::notify::{SeccompAnswer, SeccompRequest};
use super::supervisor::SandboxSupervisor;

/// The C library asks these daemons, about users, hosts and unique ids, before it does the work itself.
const DAEMONS: [&str; 2] = ["nscd/socket", "uuidd/request"];
const MOST_SOCKETS: usize = 1000;
const CONNECTING_TIME: Duration = Duration::from_secs(5);
/// The flag bits of a socket's type, which are masked off before the type is compared.
const OPTIONS: i32 = libc::SOCK_NONBLOCK | libc::SOCK_CLOEXEC;
const NOT_A_STREAM: &str = "open a socket that is not a stream";

enum Address {
    Internet(SocketAddr),
    File(PathBuf),
    Other,
}

impl Address {
    fn read(request: &SeccompRequest, SocketArguments { address, length, .. }: SocketArguments) -> Result<Self, Errno> {
        let bytes = request.memory(address, length.min(size_of::<libc::sockaddr_storage>()))?;
        let (family, rest) = bytes.split_first_chunk().ok_or(Errno::INVAL)?;
        let internet =
            |host: Option<IpAddr>| Some(Self::Internet((host?, u16::from_be_bytes(*rest.first_chunk()?)).into()));
        let address = match u16::from_ne_bytes(*family).into() {
            libc::AF_INET => internet(rest.get(2..).and_then(<[u8]>::first_chunk::<4>).map(|host| (*host).into())),
            libc::AF_INET6 => internet(rest.get(6..).and_then(<[u8]>::first_chunk::<16>).map(|host| (*host).into())),
            libc::AF_UNIX if rest.first() > Some(&0) => Some(Self::File(whole_path(request, libc::AT_FDCWD, rest)?)),
            _ => None,
        };
        Ok(address.unwrap_or(Self::Other))
    }
}

impl std::fmt::Display for Address {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Internet(address) => SocketAddr::new(address.ip().to_canonical(), address.port()).fmt(formatter),
            Self::File(path) => path.display().fmt(formatter),
            Self::Other => formatter.write_str("a local service"),
        }
    }
}

fn is_local(address: SocketAddr, port: Option<u16>) -> bool {
    address.ip().to_canonical() == IpAddr::from([127, 0, 0, 1]) && Some(address.port()) == port
}

impl SandboxSupervisor {
    /// Allows only stream sockets, which can reach nothing until they are connected.
    pub fn socket(&self, family: i32, kind: i32, protocol: i32) -> Result<SeccompAnswer, Errno> {
        match (family, kind & !OPTIONS, protocol) {
            (libc::AF_INET | libc::AF_INET6, libc::SOCK_STREAM, 0 | libc::IPPROTO_TCP) => Ok(SeccompAnswer::Proceed),
            (libc::AF_UNIX, libc::SOCK_STREAM | libc::SOCK_SEQPACKET, _) => Ok(SeccompAnswer::Proceed),
            // The C library asks for the machine's addresses in this way.
            (libc::AF_NETLINK, ..) => Err(Errno::AFNOSUPPORT),
            // Runtimes probe the system with datagram sockets. They get a stream, and sending to an address is refused.
            (libc::AF_INET | libc::AF_INET6 | libc::AF_UNIX, libc::SOCK_DGRAM, _) => {
                let family = AddressFamily::from_raw(family as u16);
                socket_with(family, SocketType::STREAM, SocketFlags::CLOEXEC, None).map(SeccompAnswer::Give)
            }
            _ => self.refuse(NOT_A_STREAM),
        }
    }

    pub fn socket_pair(&self, kind: i32) -> Result<SeccompAnswer, Errno> {
        match kind & !OPTIONS {
            libc::SOCK_STREAM | libc::SOCK_SEQPACKET => Ok(SeccompAnswer::Proceed),
            _ => self.refuse(NOT_A_STREAM),
        }
    }

    pub fn send_to(&self, request: &SeccompRequest, endpoint: SocketArguments) -> Result<SeccompAnswer, Errno> {
        self.refuse(&format!("send to {}", Address::read(request, endpoint)?))
    }

    pub fn connect(&self, request: &SeccompRequest, endpoint: SocketArguments) -> Result<SeccompAnswer, Errno> {
        let address = match Address::read(request, endpoint)? {
            Address::File(path) => Address::File(self.socket_names.get(&path).cloned().unwrap_or(path)),
            other => other,
        };
        match address {
            Address::Internet(address) if is_local(address, self.policy.grants.link) => {
                let stream = TcpStream::connect_timeout(&address, CONNECTING_TIME);
                swap(request, endpoint, stream.and_then(|stream| stream.set_nodelay(true).map(|()| stream)))
            }
            Address::File(path) if DAEMONS.iter().any(|daemon| path.ends_with(daemon)) => Err(Errno::NOENT),
            Address::File(path) if path.starts_with(&self.policy.scratch) => {
                let socket = self.private(HeldFileHandle::find(&path))?;
                swap(request, endpoint, UnixStream::connect(socket.path()))
            }
            address => self.refuse(&format!("connect to {address}")),
        }
    }

    /// A program's own processes can talk through sockets in its temporary folder.
    pub fn bind(&mut self, request: &SeccompRequest, endpoint: SocketArguments) -> Result<SeccompAnswer, Errno> {
        match Address::read(request, endpoint)? {
            Address::Internet(address) if is_local(address, self.policy.grants.debugger) => {
                swap(request, endpoint, TcpListener::bind(address))
            }
            Address::File(path) if path.starts_with(&self.policy.scratch) => {
                let (folder, name) = path.parent().zip(path.file_name()).ok_or(Errno::INVAL)?;
                let folder = self.private(HeldFileHandle::find(folder))?;
                let ours = folder.path().join(name);
                let bound = UnixListener::bind(&ours);
                if bound.is_ok() && self.socket_names.len() < MOST_SOCKETS {
                    self.socket_names.insert(ours, path);
                }
                swap(request, endpoint, bound)
            }
            address => self.refuse(&format!("listen on {address}")),
        }
    }

    fn private(&self, found: io::Result<HeldFileHandle>) -> Result<HeldFileHandle, Errno> {
        let found = found.map_err(errno)?;
        if found.real.starts_with(&self.policy.scratch) {
            return Ok(found);
        }
        self.refuse(&format!("use a socket at {}", found.real.display()))
    }
}

/// Replaces the caller's socket with one of ours, in the same blocking or non-blocking mode.
fn swap(
    request: &SeccompRequest,
    endpoint: SocketArguments,
    ours: io::Result<impl Into<OwnedFd>>,
) -> Result<SeccompAnswer, Errno> {
    let ours = ours.map_err(errno)?.into();
    let about = fs::read_to_string(request.own(&format!("fdinfo/{}", endpoint.socket))).map_err(|_| Errno::BADF)?;
    let flags = about.lines().find_map(|line| i32::from_str_radix(line.strip_prefix("flags:")?.trim(), 8).ok());
    rustix::io::ioctl_fionbio(&ours, flags.is_some_and(|flags| flags & libc::O_NONBLOCK != 0))?;
    Ok(SeccompAnswer::Swap(endpoint.socket, ours))
}
