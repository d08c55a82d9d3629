//! How two processes prove to each other that they know the key, and that they are at the same work.
//!
//! Each sends a line of JSON with a fresh nonce, and then an HMAC of its role and of both lines. Neither can be replayed.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use hmac::{Hmac, KeyInit, Mac};
use serde::{Deserialize, Serialize};
use sha2::Sha256;

/// A peer that takes longer to greet is dropped.
const PATIENCE: Duration = Duration::from_secs(10);
const LONGEST_LINE: usize = 1024;
/// It changes with anything that processes say to each other.
const PROTOCOL: u32 = 1;

/// What a process says of itself. Later versions keep these keys, so that they can be told why they are turned away.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Card {
    pub torere: String,
    /// Digests of the list of hosts, and of the rules with their starts.
    pub hosts: [u8; 32],
    pub rules: [u8; 32],
    pub process: usize,
    pub nonce: [u8; 16],
}

pub(super) enum Refusal {
    /// It is no torere, or it has gone.
    Stray,
    /// The process that it claims to be.
    WrongKey(usize),
    /// It has the key, and this is what differs.
    Mismatch(usize, String),
}

impl From<io::Error> for Refusal {
    fn from(_: io::Error) -> Self {
        Self::Stray
    }
}

impl Card {
    pub fn new(hosts: [u8; 32], rules: [u8; 32], process: usize) -> Self {
        Self {
            torere: format!("{} (protocol {PROTOCOL})", env!("CARGO_PKG_VERSION")),
            hosts,
            rules,
            process,
            nonce: [0; 16],
        }
    }

    /// Gives the process at the other end.
    pub fn greet(&self, stream: &mut TcpStream, key: &[u8], has_dialled: bool) -> Result<usize, Refusal> {
        let deadline = Instant::now() + PATIENCE;
        stream.set_write_timeout(Some(PATIENCE))?;
        stream.set_nodelay(true)?;
        let mut own = self.clone();
        getrandom::fill(&mut own.nonce).map_err(|_| Refusal::Stray)?;
        let mut said = serde_json::to_vec(&own).map_err(io::Error::from)?;
        said.push(b'\n');
        stream.write_all(&said)?;
        let heard = read(stream, deadline, |line| line.ends_with(b"\n") || line.len() == LONGEST_LINE)?;
        let theirs: Self = serde_json::from_slice(&heard).map_err(io::Error::from)?;
        let proof = |is_dialler: bool| {
            let lines = if has_dialled { [&said, &heard] } else { [&heard, &said] };
            let mac = Hmac::<Sha256>::new_from_slice(key).expect("HMAC takes a key of any length");
            mac.chain_update([u8::from(is_dialler)]).chain_update(lines[0]).chain_update(lines[1])
        };
        stream.write_all(&proof(has_dialled).finalize().into_bytes())?;
        let their_proof = read(stream, deadline, |proof| proof.len() == 32)?;
        proof(!has_dialled).verify_slice(&their_proof).map_err(|_| Refusal::WrongKey(theirs.process))?;
        stream.set_write_timeout(None)?;
        let difference = if theirs.torere != own.torere {
            format!("it is torere {}, and this is {}", theirs.torere, own.torere)
        } else if theirs.hosts != own.hosts {
            "it has another list of hosts".into()
        } else if theirs.rules != own.rules {
            "it has other rules, params or variants".into()
        } else {
            return Ok(theirs.process);
        };
        Err(Refusal::Mismatch(theirs.process, difference))
    }
}

/// A byte at a time, since what follows belongs to timely.
fn read(stream: &mut TcpStream, deadline: Instant, is_whole: impl Fn(&[u8]) -> bool) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    while !is_whole(&bytes) {
        let mut byte = [0];
        // No time left is an error too.
        stream.set_read_timeout(Some(deadline.saturating_duration_since(Instant::now())))?;
        stream.read_exact(&mut byte)?;
        bytes.extend(byte);
    }
    Ok(bytes)
}
