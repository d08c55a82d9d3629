//! The timely worker of a process. It has a thread of its own, so that it is heard from however long the work takes.
//!
//! One dataflow carries parcels, with an epoch for each exchange. Another carries news, which waits for nothing.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use timely::communication::Allocator;
use timely::dataflow::operators::{Exchange, Input, Inspect, Probe};
use timely::dataflow::{InputHandle, ProbeHandle};
use timely::worker::Worker;

use super::Shared;
use super::link::{SILENCE, Trouble};
use crate::error::Error;

const HEARTBEAT: Duration = Duration::from_millis(500);
/// How often it looks for trouble.
const POLL: Duration = Duration::from_millis(50);
/// A process that leaves waits so long for the others to answer, by when they have heard why.
const GOODBYE: Duration = Duration::from_secs(1);

pub(super) enum Request {
    /// The parcels that come back go to the sender, which is dropped if the run fails.
    Exchange(Vec<Vec<u8>>, mpsc::Sender<Vec<Vec<u8>>>),
    /// With the reason, if it is a failure. The sender is dropped once the process may exit.
    Leave(Option<String>, mpsc::Sender<()>),
}

#[derive(Clone, Serialize, Deserialize)]
enum News {
    /// The phase that it is in, and its count.
    Working(String, u64),
    Leaving(Option<String>),
}

/// The processes that it is for and from, its epoch, and its contents.
#[derive(Clone, Serialize, Deserialize)]
struct Post<T>(usize, usize, u64, T);

type Inbox<T> = Rc<RefCell<Vec<Post<T>>>>;
type Outbox<T> = InputHandle<u64, timely::container::CapacityContainerBuilder<Vec<Post<T>>>>;

fn dataflow<T: timely::ExchangeData + Clone>(worker: &mut Worker) -> (Outbox<T>, Inbox<T>, ProbeHandle<u64>) {
    let (mut outbox, inbox, probe) = (Outbox::new(), Inbox::default(), ProbeHandle::new());
    let received = Rc::clone(&inbox);
    worker.dataflow(|scope| {
        let posts = scope.input_from(&mut outbox).exchange(|post: &Post<T>| post.0 as u64);
        posts.inspect(move |post| received.borrow_mut().push(post.clone())).probe_with(&probe);
    });
    (outbox, inbox, probe)
}

/// What is known of another process.
#[derive(Clone, Default)]
struct Other {
    phase: String,
    done: u64,
    has_left: bool,
}

/// It never returns, since timely would then wait for processes that may be gone.
pub(super) fn run(
    allocator: Allocator,
    shared: &Arc<Shared>,
    requests: &mpsc::Receiver<Request>,
    troubles: &mpsc::Receiver<(usize, Trouble)>,
) -> ! {
    // With no clock it would never park.
    let mut worker =
        Worker::new(timely::WorkerConfig::default().idle_spin(Duration::ZERO), allocator, Some(Instant::now()));
    let (own, count) = (worker.index(), worker.peers());
    let (mut parcels, arrived, probe) = dataflow::<ByteBuf>(&mut worker);
    let (mut news, heard, _) = dataflow::<News>(&mut worker);
    let mut tell = |item: &News| {
        (0..count).filter(|&to| to != own).for_each(|to| news.send(Post(to, own, 0, item.clone())));
        // Only the end of an epoch empties the buffers on the way.
        news.advance_to(news.time() + 1);
    };
    let mut others = vec![Other::default(); count];
    others[own].has_left = true;
    let mut exchange = None;
    let mut leaving = None;
    let mut beat = Instant::now();
    loop {
        match requests.try_recv() {
            Ok(Request::Exchange(mut sent, reply)) => {
                let epoch = *parcels.time();
                for (to, parcel) in sent.iter_mut().enumerate().filter(|&(to, _)| to != own) {
                    parcels.send(Post(to, own, epoch, ByteBuf::from(std::mem::take(parcel))));
                }
                parcels.advance_to(epoch + 1);
                exchange = Some((sent, reply));
            }
            Ok(Request::Leave(reason, reply)) => {
                tell(&News::Leaving(reason));
                leaving = Some((Instant::now(), reply));
            }
            Err(_) => {}
        }
        if beat.elapsed() > HEARTBEAT {
            beat = Instant::now();
            let phase = shared.budget.progress().pop();
            tell(
                &phase.map_or(News::Working(String::new(), 0), |phase| News::Working(phase.name.into(), phase.done())),
            );
        }
        // Trouble is looked at after a step, which brings in the last words that came before it.
        let trouble = troubles.try_recv();
        worker.step_or_park(Some(if trouble.is_ok() { Duration::ZERO } else { POLL }));
        if trouble.is_ok() {
            for _ in 0..3 {
                worker.step();
            }
        }
        for Post(_, from, _, item) in heard.take() {
            hear(shared, from, &mut others[from], item);
        }
        if let Ok((process, trouble)) = trouble
            && !std::mem::replace(&mut others[process].has_left, true)
            && leaving.is_none()
        {
            let name = shared.hosts.name(process);
            shared.fail(match trouble {
                Trouble::Closed => format!("{name} has gone"),
                Trouble::Silent => format!("{name} has been silent for {} seconds", SILENCE.as_secs()),
            });
        }
        if let Some((mut received, reply)) = exchange.take_if(|_| !probe.less_than(parcels.time())) {
            for Post(_, from, _, parcel) in arrived.borrow_mut().extract_if(.., |post| post.2 < *parcels.time()) {
                received[from] = parcel.into_vec();
            }
            let _ = reply.send(received);
        }
        exchange.take_if(|_| shared.failure.get().is_some());
        leaving.take_if(|(since, _)| {
            since.elapsed() > GOODBYE || since.elapsed() > POLL / 5 && others.iter().all(|other| other.has_left)
        });
    }
}

fn hear(shared: &Shared, from: usize, other: &mut Other, news: News) {
    match news {
        // The phase of process 0 counts for all.
        News::Working(name, done) => {
            let before = if name == other.phase && done >= other.done { other.done } else { 0 };
            if let Some(phase) =
                shared.budget.progress().pop().filter(|phase| phase.name == name && shared.hosts.own == 0)
            {
                phase.advance(done - before);
            }
            (other.phase, other.done) = (name, done);
        }
        News::Leaving(reason) => {
            other.has_left = true;
            if let Some(reason) = reason {
                // One that passes on another's failure is not itself to blame.
                shared.fail(if reason.starts_with("process ") {
                    reason
                } else {
                    format!("{} has stopped: {reason}", shared.hosts.name(from))
                });
            }
        }
    }
}

impl Shared {
    /// Stops the work of this process.
    fn fail(&self, what: String) {
        let advice = "run the same commands again, and they go on from the last step that all had finished";
        self.failure.get_or_init(|| Error::limit(what).advise(advice));
        self.budget.cancel();
    }
}
