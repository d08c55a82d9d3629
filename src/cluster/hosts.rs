//! The file that lists the processes.

use std::net::{SocketAddr, ToSocketAddrs};
use std::path::Path;

use crate::error::{Error, Result};
use crate::source::{Source, Span};
use crate::tables::MOST_SHARES;

/// In bytes.
const LARGEST_FILE: u64 = 1 << 20;

#[derive(Clone)]
pub(crate) struct Hosts {
    pub(super) all: Vec<Host>,
    /// The place of this process among them.
    pub own: usize,
}

#[derive(Clone)]
pub(super) struct Host {
    /// As it is listed, in lower case.
    pub name: String,
    pub address: SocketAddr,
}

impl Hosts {
    /// One `address:port` a line. Empty lines, and what follows `#`, are passed over.
    pub fn read(path: &Path, own: usize) -> Result<Self> {
        let source = Source::read(path, LARGEST_FILE)?;
        let mut all = Vec::<Host>::new();
        for line in source.text.split(['\n', '\r']) {
            let name = line.split('#').next().unwrap_or(line).trim();
            if name.is_empty() {
                continue;
            }
            let start = name.as_ptr().addr() - source.text.as_ptr().addr();
            let at = |error: Error| error.at(&Span::new(&source, start..start + name.len()));
            if all.len() == MOST_SHARES {
                return Err(at(Error::limit(format!("there may be at most {MOST_SHARES} processes"))));
            }
            let host = Host::new(name).map_err(at)?;
            if let Some(other) = all.iter().position(|other| other.address == host.address) {
                return Err(at(Error::input(format!("`{name}` is also the address of process {other}"))));
            }
            all.push(host);
        }
        match all.len() {
            0 => Err(Error::input(format!("`{}` lists no hosts", path.display())).advise(FORM)),
            count if own >= count => {
                Err(Error::input(format!("there is no process {own}: `{}` lists 0 to {}", path.display(), count - 1)))
            }
            _ => Ok(Self { all, own }),
        }
    }

    /// As in "process 1 at node2:7000".
    pub(super) fn name(&self, process: usize) -> String {
        self.all
            .get(process)
            .map_or_else(|| format!("process {process}"), |host| format!("process {process} at {}", host.name))
    }
}

const FORM: &str = "write one address and port on each line, as in 10.0.0.7:7000, node7:7000 or [::1]:7000";

impl Host {
    fn new(name: &str) -> Result<Self> {
        let has_port = name.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok_and(|port| port > 0));
        if !has_port || name.contains([' ', '\t', ',', ';', '"']) {
            return Err(Error::input(format!("`{name}` is not an address with a port")).advise(FORM));
        }
        // Every process has to take the same one of a name's addresses.
        let found =
            name.to_socket_addrs().map_err(|cause| Error::input(format!("cannot find `{name}`: {cause}")))?.min();
        match found {
            Some(address) if !address.ip().is_unspecified() => Ok(Self { name: name.to_lowercase(), address }),
            _ => Err(Error::input(format!("`{name}` is not the address of one machine")).advise(FORM)),
        }
    }
}
