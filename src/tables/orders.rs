//! How process 0, which runs the command, has the other processes join in.

use std::sync::{Arc, Mutex, MutexGuard};

use serde::{Deserialize, Serialize};

use super::listing::Query;
use super::peers::{Peers, out_of_step};
use super::{Folder, Kind, Source};
use crate::backend::{Machine, Stop};
use crate::error::Result;
use crate::ground::Position;
use crate::lock::locked;
use crate::space::{Limits, Scheme, Starts};

/// A table is known by the name of its folder.
#[derive(Serialize, Deserialize)]
pub(super) enum Order {
    /// From the keys of these starts, or else from every assignment.
    List(Option<Vec<u64>>),
    Label(String, Kind),
    Ask(String, Query),
    Finish,
}

pub(super) struct Cluster {
    pub peers: Arc<dyn Peers>,
    /// Held while an order is carried out, since several threads may have questions.
    turn: Mutex<()>,
}

impl Cluster {
    pub fn new(peers: Arc<dyn Peers>) -> Self {
        Self { peers, turn: Mutex::default() }
    }

    /// Process 0 gives the order. The others have had it, and go straight on.
    pub fn order(&self, order: Order) -> Result<MutexGuard<'_, ()>> {
        let turn = locked(&self.turn);
        if self.peers.own() == 0 {
            self.peers.gather(Some(order))?;
        }
        Ok(turn)
    }
}

impl Folder {
    /// Does this process's part of all that process 0 orders, until that has finished.
    pub fn serve(&self, machine: &Arc<Machine>) -> Result<(), Stop> {
        let Some(cluster) = self.reader.cluster() else { return Ok(()) };
        let layout = &machine.layout;
        loop {
            match cluster.peers.gather(None::<Order>)?.swap_remove(0).ok_or_else(out_of_step)? {
                Order::List(keys) => {
                    let positions = |keys: Vec<u64>| {
                        keys.chunks(layout.words).map(|key| layout.position(key)).collect::<Vec<Position>>()
                    };
                    let starts = keys.map(positions).map_or(Starts::All, Starts::These);
                    let limits = Limits { budget: self.reader.budget.clone(), symmetry: false, has_disk: true };
                    let source = if let Starts::These(starts) = &starts { Source::Starts(starts) } else { Source::All };
                    match self.list(source, &Scheme::plain(machine, &starts, &limits)?) {
                        // Process 0 has heard of it, and knows whether it matters.
                        Ok(_) | Err(Stop::Fault(_)) => {}
                        Err(error) => return Err(error),
                    }
                }
                Order::Label(name, kind) => drop(self.label_named(&name, kind, machine)?),
                Order::Ask(name, query) => {
                    let reply = self.named(&name)?.map_or(Ok(Vec::new()), |listing| listing.reply(&query))?;
                    cluster.peers.gather(reply)?;
                }
                Order::Finish => return Ok(()),
            }
        }
    }

    /// Lets the other processes go.
    pub fn dismiss(&self) -> Result<()> {
        self.reader.cluster().map_or(Ok(()), |cluster| cluster.order(Order::Finish).map(drop))
    }
}
