//! Several processes at one listing, with timely dataflow between them.
//!
//! They run the same steps in rounds, each on its share, and a round's exchange is one epoch. An epoch for a whole
//! layer would leave no bound on what is in flight. Process 0 alone runs the command and its planner, whose choices
//! turn on timing, and orders the others to join in.

mod dataflow;
mod greeting;
mod hosts;
mod link;
mod meeting;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock, mpsc};
use std::thread::Thread;

use timely::communication::allocator::ProcessBuilder;
use timely::communication::allocator::zero_copy::initialize::initialize_networking_from_sockets;
use timely::communication::{Allocator, Hooks};

use self::dataflow::Request;
pub(crate) use self::hosts::Hosts;
use self::link::{Link, SILENCE};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::tables::Peers;

pub(crate) struct Cluster {
    shared: Arc<Shared>,
    requests: mpsc::Sender<Request>,
    worker: Thread,
    bytes_sent: Arc<AtomicU64>,
}

struct Shared {
    hosts: Hosts,
    budget: Budget,
    /// What has gone wrong in another process.
    failure: OnceLock<Error>,
}

impl Cluster {
    /// Waits for every other process. They have to give the same digest of their `rules`.
    pub fn join(hosts: &Hosts, rules: [u8; 32], budget: &Budget, announce: &dyn Fn(&str)) -> Result<Self> {
        let cannot = |cause: std::io::Error| Error::limit(format!("cannot use the connections: {cause}"));
        let (trouble, troubles) = mpsc::channel();
        let bytes_sent = Arc::<AtomicU64>::default();
        let link = |(process, stream): (usize, Option<std::net::TcpStream>)| {
            let Some(stream) = stream else { return Ok(None) };
            stream.set_read_timeout(Some(SILENCE))?;
            Ok(Some(Link { stream, process, troubles: trouble.clone(), bytes_sent: Arc::clone(&bytes_sent) }))
        };
        let links = meeting::meet(hosts, rules, budget, announce)?.into_iter().enumerate().map(link);
        let links = links.collect::<Result<_, _>>().map_err(cannot)?;
        let hooks = Hooks::default();
        let local = ProcessBuilder::new_typed_vector(1, hooks.refill.clone(), None);
        let (mut builders, guard) =
            initialize_networking_from_sockets(local, links, hosts.own, 1, hooks).map_err(cannot)?;
        // Dropping it would wait for threads that last as long as the process.
        std::mem::forget(guard);
        let builder = builders.swap_remove(0);
        let shared = Arc::new(Shared { hosts: hosts.clone(), budget: budget.clone(), failure: OnceLock::new() });
        let (requests, requested) = mpsc::channel();
        let watched = Arc::clone(&shared);
        let worker =
            meeting::spawn(move || dataflow::run(Allocator::Tcp(builder.build()), &watched, &requested, &troubles))?;
        Ok(Self { shared, requests, worker: worker.thread().clone(), bytes_sent })
    }

    fn request(&self, request: Request) {
        let _ = self.requests.send(request);
        self.worker.unpark();
    }

    /// Tells the others how the work has ended here. An error that came of another process's failure becomes that.
    pub fn leave<T>(&self, ended: Result<T>) -> Result<T> {
        let ended = ended.map_err(|error| self.shared.failure.get().cloned().unwrap_or(error));
        let (sender, gone) = mpsc::channel();
        self.request(Request::Leave(ended.as_ref().err().map(ToString::to_string), sender));
        let _ = gone.recv();
        ended
    }

    pub fn bytes_sent(&self) -> u64 {
        self.bytes_sent.load(Relaxed)
    }
}

impl Peers for Cluster {
    fn count(&self) -> usize {
        self.shared.hosts.all.len()
    }

    fn own(&self) -> usize {
        self.shared.hosts.own
    }

    /// A failure elsewhere is an interruption here, so that nothing takes it for a limit to work around.
    fn exchange(&self, parcels: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>> {
        let (sender, receiver) = mpsc::channel();
        self.shared.budget.check()?;
        self.request(Request::Exchange(parcels, sender));
        loop {
            match receiver.recv_timeout(std::time::Duration::from_millis(100)) {
                Ok(parcels) => return Ok(parcels),
                Err(mpsc::RecvTimeoutError::Timeout) => self.shared.budget.check()?,
                Err(mpsc::RecvTimeoutError::Disconnected) => return Err(Error::interrupted()),
            }
        }
    }
}
