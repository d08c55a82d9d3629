//! The processes that share a listing. They go through its steps together, and exchange what each has for the others.

use std::sync::{Mutex, mpsc};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::format::{decode_keys, encode_keys};
use crate::error::{Error, Result};
use crate::lock::locked;

pub(crate) trait Peers: Send + Sync {
    /// This one included.
    fn count(&self) -> usize;

    fn own(&self) -> usize;

    /// Gives each process its parcel, and returns the one from each, once all have called it.
    fn exchange(&self, parcels: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>>;
}

impl dyn Peers + '_ {
    pub(super) fn is_alone(&self) -> bool {
        self.count() == 1
    }

    /// What each process says, in order.
    pub(super) fn gather<T: Serialize + DeserializeOwned>(&self, said: T) -> Result<Vec<T>> {
        if self.is_alone() {
            return Ok(vec![said]);
        }
        let parcels = self.exchange(vec![serde_json::to_vec(&said).expect("it is plain data"); self.count()])?;
        parcels.iter().map(|parcel| serde_json::from_slice(parcel).map_err(|_| out_of_step())).collect()
    }

    /// The same as [`exchange`](Peers::exchange) for records of so many words. Neighbours are alike, as in a block.
    pub(super) fn swap(&self, records: Vec<Vec<u64>>, stride: usize) -> Result<Vec<Vec<u64>>> {
        let wrap = |records: Vec<u64>| {
            let mut parcel = encode_keys(&records, stride, false);
            parcel.extend(((records.len() / stride) as u64).to_le_bytes());
            parcel.shrink_to_fit();
            parcel
        };
        let unwrap = |mut parcel: Vec<u8>| {
            let count = usize::try_from(u64::from_le_bytes(*parcel.last_chunk()?)).ok()?;
            parcel.truncate(parcel.len() - 8);
            decode_keys(parcel, count, stride, false)
        };
        let parcels = self.exchange(records.into_iter().map(wrap).collect())?;
        parcels.into_iter().map(|parcel| unwrap(parcel).ok_or_else(out_of_step)).collect()
    }

    /// For each process, all that some threads have for it.
    pub(super) fn joined<'a>(&self, outboxes: impl Iterator<Item = &'a mut Vec<Vec<u64>>>) -> Vec<Vec<u64>> {
        let mut joined = vec![Vec::new(); self.count()];
        for outboxes in outboxes {
            for (joined, outbox) in joined.iter_mut().zip(outboxes) {
                if joined.is_empty() { std::mem::swap(joined, outbox) } else { joined.append(outbox) }
            }
        }
        joined
    }
}

/// As `concat`, but with no second copy of the whole.
pub(super) fn flattened(parts: Vec<Vec<u64>>) -> Vec<u64> {
    let mut parts = parts.into_iter().skip_while(Vec::is_empty);
    let mut all = parts.next().unwrap_or_default();
    parts.for_each(|part| all.extend(part));
    all
}

pub(super) fn out_of_step() -> Error {
    Error::input("the processes are out of step").advise("they all have to run the same build of torere")
}

pub(super) struct Alone;

impl Peers for Alone {
    fn count(&self) -> usize {
        1
    }

    fn own(&self) -> usize {
        0
    }

    fn exchange(&self, parcels: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>> {
        Ok(parcels)
    }
}

/// Threads that stand in for processes, where all the shares of a listing lie in one folder.
pub(crate) struct StandIn {
    own: usize,
    senders: Vec<mpsc::Sender<Vec<u8>>>,
    receivers: Mutex<Vec<mpsc::Receiver<Vec<u8>>>>,
}

impl StandIn {
    pub fn team(count: usize) -> Vec<Self> {
        let mut team: Vec<_> =
            (0..count).map(|own| Self { own, senders: Vec::new(), receivers: Mutex::default() }).collect();
        for (from, to) in (0..count).flat_map(|from| (0..count).map(move |to| (from, to))) {
            let (sender, receiver) = mpsc::channel();
            team[from].senders.push(sender);
            locked(&team[to].receivers).push(receiver);
        }
        team
    }
}

impl Peers for StandIn {
    fn count(&self) -> usize {
        self.senders.len()
    }

    fn own(&self) -> usize {
        self.own
    }

    /// It is interrupted once another is dropped.
    fn exchange(&self, parcels: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>> {
        self.senders
            .iter()
            .zip(parcels)
            .try_for_each(|(sender, parcel)| sender.send(parcel).map_err(|_| Error::interrupted()))?;
        locked(&self.receivers).iter().map(|receiver| receiver.recv().map_err(|_| Error::interrupted())).collect()
    }
}
